/* Kills a commit, or makes it fail, at each of its renames in turn. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "tests/output/folders.h"

static int renames_until_fault; /* none comes if this is 0 */
static bool fault_kills;

/* These take the place of the C library's. */
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int renameat2(int from_fd, const char *from, int to_fd, const char *to, unsigned flags)
{
    if (!renames_until_fault || --renames_until_fault)
        return (int)syscall(SYS_renameat2, from_fd, from, to_fd, to, flags);
    if (fault_kills)
        (void)raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

int renameat(int from_fd, const char *from, int to_fd, const char *to)
{
    return renameat2(from_fd, from, to_fd, to, 0);
}

int rename(const char *from, const char *to)
{
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

typedef struct {
    bool exists, has_result, has_notes;
    const char *after;
} start;

static const start starts[] = {
    {false, false, false, "b.csv=2 summary.json=2 "},         {true, false, false, "b.csv=2 summary.json=2 "},
    {true, true, false, "b.csv=2 summary.json=2 "},           {true, false, true, "b.csv=2 notes=mine summary.json=2 "},
    {true, true, true, "b.csv=2 notes=mine summary.json=2 "},
};

/* Returns what the folder then shows. */
static const char *prepare(const start *from)
{
    assert_int_equal(enter_empty_folder(NULL), 0);
    if (from->exists)
        assert_int_equal(g_mkdir_with_parents("runs/out", 0777), 0);
    if (from->has_result)
        assert_true(commit("runs/out", false, "a.csv", "1", NULL));
    if (from->has_notes)
        write_own("runs/out/notes", "mine");
    return listing("runs/out", false);
}

static bool is_killed_at(int rename_number)
{
    pid_t child = fork();
    if (child == 0) {
        fault_kills = true;
        renames_until_fault = rename_number;
        _exit(!commit("runs/out", true, "b.csv", "2", NULL));
    }
    int status;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status);
}

static bool folders_can_trade_places(void)
{
    return mkdir("x", 0777) == 0 && mkdir("y", 0777) == 0 &&
           renameat2(AT_FDCWD, "x", AT_FDCWD, "y", RENAME_EXCHANGE) == 0;
}

TEST(a_kill_leaves_the_old_result_or_the_new)
{
    bool can_trade = folders_can_trade_places();
    for (const start *from = starts; from < starts + G_N_ELEMENTS(starts); from++) {
        int number = 1;
        for (const char *before = prepare(from); is_killed_at(number); number++, prepare(from)) {
            const char *now = listing("runs/out", false);
            bool is_whole = g_str_equal(now, before) || g_str_equal(now, from->after);
            bool has_summary = strstr(now, "summary.json");
            if (from->has_notes || (from->exists && !can_trade))
                assert_true(is_whole || !has_summary);
            else
                assert_true(is_whole);

            /* The next run needs no help, and no force unless a result is there. */
            assert_true(commit("runs/out", has_summary, "b.csv", "2", NULL));
            assert_string_equal(listing("runs/out", false), from->after);
            assert_null(strstr(listing("runs/out", true), "staging"));
        }
        assert_true(number > 1);
    }
}

TEST(a_failed_commit_changes_nothing)
{
    for (const start *from = starts; from < starts + G_N_ELEMENTS(starts); from++) {
        for (int number = 1; number < 10; number++) {
            prepare(from);
            const char *before = listing("runs/out", true), *top = listing(".", true);
            g_autoptr(GError) error = NULL;
            renames_until_fault = number;
            bool done = commit("runs/out", true, "b.csv", "2", &error);
            renames_until_fault = 0;
            if (!done) {
                assert_true(g_error_matches(error, WY_ERROR, WY_FAILED));
                assert_string_equal(listing("runs/out", true), before);
                assert_string_equal(listing(".", true), top);
                assert_true(commit("runs/out", from->has_result, "b.csv", "2", NULL));
            }
            assert_string_equal(listing("runs/out", false), from->after);
            assert_string_equal(listing("runs", true), "out/ ");
        }
    }
}

TEST(a_full_disk_leaves_the_earlier_result)
{
    const char *before = prepare(&starts[2]);
    g_autoptr(GError) error = NULL;
    limit_file_size(10); /* room for the files, but not for the list of them */
    commit("runs/out", true, "b.csv", "2", &error);
    limit_file_size(RLIM_INFINITY);
    assert_true(g_error_matches(error, WY_ERROR, WY_FAILED));
    assert_string_equal(listing("runs/out", false), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_kill_leaves_the_old_result_or_the_new),
        FOLDER_TEST(a_failed_commit_changes_nothing),
        FOLDER_TEST(a_full_disk_leaves_the_earlier_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
