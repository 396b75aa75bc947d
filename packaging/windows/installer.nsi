# Installs Lexiscope for the current user, which needs no administrator. ./package defines BUILD, NAME and VERSION.
Target amd64-unicode
RequestExecutionLevel user
SetCompressor zlib
ManifestDPIAware true
Name Lexiscope
BrandingText "Lexiscope ${VERSION}"
OutFile "${BUILD}/${NAME}-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\Lexiscope"

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Lexiscope"
!define CLASSES "Software\Classes"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

!include MUI2.nsh
!define MUI_ICON "${BUILD}/packaging/windows/lexiscope.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\lexiscope.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Lexiscope will be removed from this folder. Your workspace, with all its runs, stays."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

# Stops while the window or a trainer is running, since Windows would then keep some of the files.
!macro RequireClosed PROGRAM
    ${Do}
        ${IfNot} ${FileExists} "$INSTDIR\${PROGRAM}"
            ${Break}
        ${EndIf}
        ClearErrors
        FileOpen $0 "$INSTDIR\${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL "Lexiscope is running. Close it, and stop any training, before you go on." /SD IDCANCEL IDRETRY +2
        Abort "Lexiscope is running."
    ${Loop}
!macroend

Section
    !insertmacro RequireClosed lexiscope.exe
    !insertmacro RequireClosed lexiscope-cli.exe
    # An earlier version removes its own files first, so that none of its lessons or starter models stays behind.
    ${If} ${FileExists} "$INSTDIR\Uninstall Lexiscope.exe"
        ExecWait '"$INSTDIR\Uninstall Lexiscope.exe" /S _?=$INSTDIR'
    ${EndIf}
    SetOutPath $INSTDIR
    File /r "${BUILD}/Lexiscope/*"
    WriteUninstaller "$INSTDIR\Uninstall Lexiscope.exe"

    # A shortcut starts in the folder that was last set for output.
    SetOutPath $DOCUMENTS
    CreateShortcut "$SMPROGRAMS\Lexiscope.lnk" "$INSTDIR\lexiscope.exe"
    CreateShortcut "$SMPROGRAMS\Lexiscope terminal.lnk" "$INSTDIR\Lexiscope terminal.cmd" "" "$INSTDIR\lexiscope.exe"

    WriteRegStr HKCU "${CLASSES}\.lexiscope" "" Lexiscope.Bundle
    WriteRegStr HKCU "${CLASSES}\Lexiscope.Bundle" "" "Lexiscope bundle"
    WriteRegStr HKCU "${CLASSES}\Lexiscope.Bundle\DefaultIcon" "" "$INSTDIR\lexiscope.exe"
    WriteRegStr HKCU "${CLASSES}\Lexiscope.Bundle\shell\open\command" "" '"$INSTDIR\lexiscope.exe" "%1"'

    WriteRegStr HKCU "${LISTING}" DisplayName Lexiscope
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\lexiscope.exe"
    WriteRegStr HKCU "${LISTING}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\Uninstall Lexiscope.exe"'
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RequireClosed lexiscope.exe
    !insertmacro RequireClosed lexiscope-cli.exe
    !include "${BUILD}/removals.nsh"
    Delete "$INSTDIR\Uninstall Lexiscope.exe"
    RMDir $INSTDIR
    Delete "$SMPROGRAMS\Lexiscope.lnk"
    Delete "$SMPROGRAMS\Lexiscope terminal.lnk"
    DeleteRegKey HKCU "${CLASSES}\.lexiscope"
    DeleteRegKey HKCU "${CLASSES}\Lexiscope.Bundle"
    DeleteRegKey HKCU "${LISTING}"
SectionEnd
