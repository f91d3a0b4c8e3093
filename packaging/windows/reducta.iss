; The Windows installer. packaging/standalone.py gives it the version and the output's name.

[Setup]
AppId=Reducta
AppName=Reducta
AppVersion={#Version}
SourceDir=..\..
DefaultDirName={autopf}\Reducta
DisableProgramGroupPage=yes
; Needs no administrator, but can install for everyone.
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
SetupIconFile=build\reducta.ico
UninstallDisplayIcon={app}\Reducta.exe
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: desktopicon; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An older version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"; Check: IsUpgrade

[Files]
Source: "dist\reducta\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Reducta"; Filename: "{app}\Reducta.exe"
Name: "{autodesktop}\Reducta"; Filename: "{app}\Reducta.exe"; Tasks: desktopicon

[Registry]
Root: HKA; Subkey: "Software\Classes\.reducta"; ValueType: string; ValueData: "Reducta.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Reducta.Project"; ValueType: string; ValueData: "Reducta project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Reducta.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\Reducta.exe,0"
Root: HKA; Subkey: "Software\Classes\Reducta.Project\shell\open\command"; ValueType: string; ValueData: """{app}\Reducta.exe"" ""%1"""

[Run]
Filename: "{app}\Reducta.exe"; Description: "{cm:LaunchProgram,Reducta}"; Flags: nowait postinstall skipifsilent

[Code]
function IsUpgrade: Boolean;
begin
  Result := FileExists(ExpandConstant('{app}\Reducta.exe'));
end;
