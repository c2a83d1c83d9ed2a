REM > FLAG.SEM
IF EXIST FLAG.SEM ECHO ok>>RESULT.TXT
:: REM with a redirection makes an empty file, which boards use as a flag (TMISC1.ASM).
:: Device: DOS shell
:: Authority: MS-DOS 4 source
