from baseliner.desktop import main

main()
