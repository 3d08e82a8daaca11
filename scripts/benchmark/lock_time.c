/* Preloaded into a run on one thread, it prints the seconds for which the lock of the serial stage was held. It stands
 * in for OpenMP's lock, which one thread does not need, so any version of the program can be measured unchanged. */
#include <omp.h>
#include <stdio.h>

static double held;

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
    (void)printf("\n%f\n", held);
}
