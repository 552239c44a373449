/* For LD_PRELOAD. Below $SLOW_FOLDER, each open and each read after a seek waits 10 ms. */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) static __typeof__(name) *real; if (!real) real = dlsym(RTLD_NEXT, #name)
#define MOST_FILES 4096

static char is_slow[MOST_FILES];
static off_t end_of_last_read[MOST_FILES];

static int wait_if_slow(const char *path) {
    const char *folder = getenv("SLOW_FOLDER");
    int slow = folder && !strncmp(path, folder, strlen(folder));
    if (slow) usleep(10000);
    return slow;
}

int open64(const char *path, int flags, ...) {
    REAL(open64);
    va_list rest;
    va_start(rest, flags);
    int slow = wait_if_slow(path), file = real(path, flags, va_arg(rest, int));
    va_end(rest);
    if (file >= 0 && file < MOST_FILES) is_slow[file] = slow, end_of_last_read[file] = -1;
    return file;
}

int open(const char *path, int flags, ...) __attribute__((alias("open64")));

DIR *opendir(const char *path) {
    REAL(opendir);
    wait_if_slow(path);
    return real(path);
}

ssize_t read(int file, void *buffer, size_t size) {
    REAL(read);
    if (file < 0 || file >= MOST_FILES || !is_slow[file]) return real(file, buffer, size);
    off_t at = lseek(file, 0, SEEK_CUR);
    if (at != end_of_last_read[file]) usleep(10000);
    ssize_t count = real(file, buffer, size);
    end_of_last_read[file] = at + count;
    return count;
}

int close(int file) {
    REAL(close);
    if (file >= 0 && file < MOST_FILES) is_slow[file] = 0;
    return real(file);
}
