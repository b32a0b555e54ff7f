from baseliner.cli import main

main()
