#include <sys/stat.h>
#include <sys/wait.h>

#include "tests/output/folders.h"

TEST(a_result_goes_to_a_new_an_empty_or_the_working_folder)
{
    assert_int_equal(mkdir("empty", 0777) | mkdir("real", 0777) | symlink("real", "link"), 0);
    static const char *const paths[] = {"new", "a/b/c/", "empty", "link", "d/.", "e/../f", "with space"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        assert_true(commit(paths[i], false, "a.csv", "1", NULL));
        assert_string_equal(listing(paths[i], true), ".wattyear-files a.csv=1 summary.json=1 ");
    }
    assert_true(g_file_test("link", G_FILE_TEST_IS_SYMLINK));
    assert_true(commit(".", false, "a.csv", "1", NULL));
    assert_string_equal(listing(".", true),
                        ".wattyear-files a/ a.csv=1 d/ e/ empty/ f/ link/ new/ real/ summary.json=1 with space/ ");
}

TEST(without_a_commit_there_is_no_trace)
{
    static const char *const paths[] = {"a/b/c", ".", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        wy_folder *folder = wy_folder_open(paths[i], "run", false, NULL);
        assert_true(wy_folder_put(folder, "summary.json", "1", NULL));
        assert_string_equal(listing(".", false), "");
        wy_folder_free(folder);
        assert_string_equal(listing(".", true), "");
    }
}

TEST(only_force_replaces_a_result_and_then_nothing_stale_stays)
{
    g_autoptr(GError) error = NULL;
    assert_true(commit("out", false, "old.csv", "1", NULL));
    assert_null(wy_folder_open("out", "run", false, &error));
    assert_refused(&error, "add --force");
    struct stat before, after;
    stat("out", &before);
    assert_true(commit("out", true, "new.csv", "2", NULL));
    stat("out", &after);
    assert_int_equal(before.st_ino, after.st_ino);
    assert_string_equal(listing("out", true), ".wattyear-files new.csv=2 summary.json=2 ");
    assert_string_equal(listing(".", true), "out/ ");
}

TEST(the_users_files_survive_force)
{
    g_autoptr(GError) error = NULL;
    write_own("jobs.csv", "mine");
    assert_true(commit(".", false, "series.csv", "1", NULL));
    g_autoptr(wy_folder) folder = wy_folder_open(".", "run", true, NULL);
    assert_false(wy_folder_expect(folder, "jobs.csv", &error));
    assert_refused(&error, "jobs.csv: wattyear did not write this file");
    assert_false(commit(".", true, "jobs.csv", "2", &error));
    assert_refused(&error, "jobs.csv: wattyear did not write this file");
    assert_string_equal(listing(".", false), "jobs.csv=mine series.csv=1 summary.json=1 ");

    write_own("series.csv", "x"); /* an edit that keeps the size */
    assert_true(commit(".", true, "b.csv", "3", NULL));
    assert_string_equal(listing(".", false), "b.csv=3 jobs.csv=mine series.csv=x summary.json=3 ");

    write_own("summary.json", "mine");
    assert_null(wy_folder_open(".", "run", true, &error));
    assert_refused(&error, "summary.json: wattyear did not write this file");
}

TEST(what_appears_during_the_run_is_not_overwritten)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(wy_folder) slow = wy_folder_open("out", "run", false, NULL);
    assert_true(wy_folder_put(slow, "summary.json", "slow", NULL));
    assert_true(commit("out", false, "a.csv", "1", NULL));
    assert_false(wy_folder_commit(slow, &error));
    assert_refused(&error, "earlier results");
    assert_string_equal(listing("out", false), "a.csv=1 summary.json=1 ");
}

TEST(amending_keeps_the_rest_as_wattyears)
{
    assert_true(commit("out", false, "report.html", "1", NULL));
    g_autoptr(wy_folder) folder = wy_folder_amend("out", NULL);
    assert_true(wy_folder_put(folder, "report.html", "2", NULL) && wy_folder_commit(folder, NULL));
    assert_string_equal(listing("out", false), "report.html=2 summary.json=1 ");
    assert_true(commit("out", true, "a.csv", "3", NULL));
    assert_string_equal(listing("out", false), "a.csv=3 summary.json=3 ");
}

TEST(a_path_that_cannot_be_a_folder_is_refused_at_once)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *too_long = g_strnfill(300, 'x');
    write_own("file", "mine");
    assert_int_equal(symlink("nowhere", "dangling"), 0);
    const char *const cases[][2] = {{"file", "file: this is not a folder"},
                                    {"file/a/b", "file: this is not a folder"},
                                    {"dangling", "not a folder"},
                                    {"", "empty name"},
                                    {too_long, "too long"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_null(wy_folder_open(cases[i][0], "run", true, &error));
        assert_refused(&error, cases[i][1]);
    }
}

TEST(a_made_up_name_has_the_hint_and_the_time)
{
    g_autoptr(wy_folder) folder = wy_folder_open(NULL, "../my site", false, NULL);
    assert_true(wy_folder_commit(folder, NULL));
    assert_true(g_regex_match_simple("^wattyear-___my_site-\\d{8}-\\d{6}$", wy_folder_path(folder), 0, 0));
    assert_true(g_file_test(wy_folder_path(folder), G_FILE_TEST_IS_DIR));
}

/* Returns how many of 16 processes succeeded. */
static int commit_at_once(const char *path, bool force)
{
    int successes = 0, status;
    for (int i = 0; i < 16; i++)
        if (fork() == 0)
            _exit(!commit(path, force, "a.csv", (char[]){(char)('a' + i), '\0'}, NULL));
    while (wait(&status) > 0)
        successes += status == 0;
    return successes;
}

TEST(processes_that_start_together_each_get_a_folder)
{
    assert_int_equal(commit_at_once(NULL, false), 16);
    g_autoptr(GPtrArray) names = wy_names_in(".");
    assert_int_equal(names->len, 16);
}

TEST(processes_that_share_a_folder_never_mix_their_files)
{
    assert_int_equal(commit_at_once("out", false), 1);
    assert_true(commit_at_once("out", true) > 0);
    assert_true(g_regex_match_simple("^a.csv=(.) summary.json=\\1 $", listing("out", false), 0, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_result_goes_to_a_new_an_empty_or_the_working_folder),
        FOLDER_TEST(without_a_commit_there_is_no_trace),
        FOLDER_TEST(only_force_replaces_a_result_and_then_nothing_stale_stays),
        FOLDER_TEST(the_users_files_survive_force),
        FOLDER_TEST(what_appears_during_the_run_is_not_overwritten),
        FOLDER_TEST(amending_keeps_the_rest_as_wattyears),
        FOLDER_TEST(a_path_that_cannot_be_a_folder_is_refused_at_once),
        FOLDER_TEST(a_made_up_name_has_the_hint_and_the_time),
        FOLDER_TEST(processes_that_start_together_each_get_a_folder),
        FOLDER_TEST(processes_that_share_a_folder_never_mix_their_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
