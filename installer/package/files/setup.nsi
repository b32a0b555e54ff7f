; Installs for one user. Their work, in %LOCALAPPDATA%\Baseliner, is never touched.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "Baseliner"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\Baseliner"

!include LogicLib.nsh
!include MUI2.nsh
!define PROGRAM "$INSTDIR\Baseliner.exe"
!define CLASSES "Software\Classes"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Baseliner"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
LangString CloseFirst ${LANG_ENGLISH} "Close Baseliner first."
LangString CloseFirst ${LANG_SIMPCHINESE} "请先关闭 Baseliner。"

; Windows lets nobody delete a running program, which protects a task in progress.
!macro RemoveProgram
  ${Do}
    Delete "${PROGRAM}"
    ${IfNot} ${FileExists} "${PROGRAM}"
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL $(CloseFirst) /SD IDCANCEL IDRETRY`
      Abort
    ${EndIf}
  ${Loop}
  RMDir /r "$INSTDIR\_internal"
!macroend

!macro RefreshIcons
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Baseliner.lnk" "${PROGRAM}"
  WriteRegStr HKCU "${CLASSES}\.blkit" "" "Baseliner.Kit"
  WriteRegStr HKCU "${CLASSES}\Baseliner.Kit" "" "Baseliner kit"
  WriteRegStr HKCU "${CLASSES}\Baseliner.Kit\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\Baseliner.Kit\shell\open\command" "" '"${PROGRAM}" "%1"'
  WriteRegStr HKCU "${LISTED}" "DisplayName" "Baseliner"
  WriteRegStr HKCU "${LISTED}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTED}" "DisplayIcon" "${PROGRAM}"
  WriteRegStr HKCU "${LISTED}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
  !insertmacro RefreshIcons
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Baseliner.lnk"
  DeleteRegKey HKCU "${CLASSES}\.blkit"
  DeleteRegKey HKCU "${CLASSES}\Baseliner.Kit"
  DeleteRegKey HKCU "${LISTED}"
  !insertmacro RefreshIcons
SectionEnd
