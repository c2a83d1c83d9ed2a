/* Arguments and files, through a C library that somebody else wrote for DOS. */
#include <stdio.h>

main(argc, argv)
char **argv;
{
    FILE *file;
    char line[40];
    int n;

    for (n = 1; n < argc; n++)
        printf("argument %s\n", argv[n]);
    file = fopen("squares.txt", "w");
    for (n = 0; n < 500; n++)
        fprintf(file, "%ld\n", (long) n * n);
    fclose(file);
    file = fopen("SQUARES.TXT", "r");
    for (n = 0; fgets(line, sizeof line, file); n++)
        if (n % 111 == 0)
            fputs(line, stdout);
    fclose(file);
    printf("%d lines\n", n);
    return 3;
}
