/* Preloaded into a run on one thread, it prints the seconds for which the lock of the serial stage was held. It stands
 * in for OpenMP's lock, which one thread does not need, so any version of the program can be measured unchanged. */
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

static double held;
static int output; /* the program closes its own */

__attribute__((constructor)) static void begin(void)
{
    output = dup(STDOUT_FILENO);
}

void omp_set_lock(omp_lock_t *lock)
{
    (void)lock;
    held -= omp_get_wtime();
}

void omp_unset_lock(omp_lock_t *lock)
{
    (void)lock;
    held += omp_get_wtime();
}

__attribute__((destructor)) static void report(void)
{
    (void)dprintf(output, "\n%f\n", held);
}
