SET CASE=Ann Lee
IF NOT "%CASE%"=="" ECHO ok>>RESULT.TXT
SET CASE=
:: IF skips on to the two equals signs, so a name with a space can be tested (TBATCH2.ASM).
:: Device: DOS shell
:: Authority: MS-DOS 4 source
