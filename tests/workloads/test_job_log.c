#include "tests/support/check.h"
#include "workloads/logs/playback.h"

/* 1 January 2018 in UTC, a Monday. */
static const wy_period one_day = {.start_utc = INT64_C(1514764800) * WY_SECOND, .length = WY_DAY};

static wy_job_log *read_text(const wy_period *period, const char *text, GError **error)
{
    wy_job_log_file spec = {
        WY_FILE_KEYS(.file = scratch_file("j.csv", text), .lead = "jobs.log.", .usual_zone = period->zone),
        WY_JOB_LOG_FORMAT_UNSTATED, .has_time_zero = period->warmup > 0, .warmup = period->warmup};
    return wy_job_log_read(&spec, error);
}

static void choose_nothing(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const wy_log_record *record,
                           G_GNUC_UNUSED wy_job *job)
{
}

static GArray *jobs_of(const wy_log_playback *playback, GString *labels)
{
    g_autoptr(wy_job_source) source = wy_log_playback_source(playback, (wy_trace_mapping){choose_nothing});
    GArray *all = g_array_new(FALSE, FALSE, sizeof(wy_job));
    wy_job jobs[2];
    for (size_t count; (count = source->read(source, jobs, G_N_ELEMENTS(jobs)));)
        g_array_append_vals(all, jobs, (guint)count);
    for (guint i = 0; labels && i < all->len; i++) {
        const wy_job *job = &g_array_index(all, wy_job, i);
        if (source->label)
            source->label(source, job->id, labels);
        else
            g_string_append_printf(labels, "%d", (int)job->id);
        g_string_append_printf(labels, ":%d,%g,%d,%d ", (int)job->submit, job->size, (int)job->runtime,
                               (int)job->limit);
    }
    return all;
}

/* Each job is "id:submit,nodes,runtime,limit ", in ticks. */
static void assert_jobs(const wy_job_log *log, const wy_period *period, const char *expected)
{
    assert_non_null(log);
    g_autoptr(GString) text = g_string_new(NULL);
    g_array_unref(jobs_of(&(wy_log_playback){log, period, period->start_utc, .scale = 1}, text));
    assert_string_equal(text->str, expected);
}

TEST(jobs_come_in_submit_order_and_ties_in_row_order)
{
    g_autoptr(wy_job_log) log = read_text(&one_day, "submit,nodes,runtime\n5,1,1\n0.26,2,0.01\n5,0.5,3\n", NULL);
    assert_jobs(log, &one_day, "2:3,2,1,0 1:50,1,10,0 3:50,0.5,30,0 ");
}

TEST(a_shuffled_century_comes_out_sorted_and_whole)
{
    enum { ROWS = 5000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GString) text = g_string_new("submit,nodes,runtime\n");
    for (int row = 0; row < ROWS; row++)
        g_string_append_printf(text, "%.1f,1,1\n", g_rand_int_range(random, -999, 999) * 1500000.1);
    wy_period period = {.length = WY_LONGEST, .warmup = WY_LONGEST};
    g_autoptr(wy_job_log) log = read_text(&period, text->str, NULL);
    g_autoptr(GArray) jobs = jobs_of(&(wy_log_playback){log, &period, .scale = 1}, NULL);
    assert_int_equal(jobs->len, ROWS);
    for (const wy_job *first = (wy_job *)jobs->data, *job = first + 1; job < first + ROWS; job++)
        assert_true(job[-1].submit < job->submit || (job[-1].submit == job->submit && job[-1].id < job->id));
}

TEST(ids_and_limits_stay_with_their_jobs)
{
    const char *text = "id,submit,nodes,runtime,limit\n"
                       "z_7,9,1,00:01:00,1h\n"
                       "007,9,1,2min,\n"
                       ",1,1,1-00:00:00,0\n"
                       "\"a,b\",9,1,1,2\n";
    g_autoptr(wy_job_log) log = read_text(&one_day, text, NULL);
    assert_jobs(log, &one_day, "3:10,1,864000,0 z_7:90,1,600,36000 007:90,1,1200,0 a,b:90,1,10,20 ");
    g_autofree char *sha256 = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    assert_string_equal(log->sha256, sha256);
}

TEST(a_record_holds_the_longest_times_whole)
{
    g_autoptr(wy_job_log) log =
        read_text(&one_day, "submit,nodes,wait,runtime,limit\n7e9,1e8,36525d,36525d,36525d\n", NULL);
    assert_true(log->records->submit == INT64_C(70000000000) && log->records->wait == WY_LONGEST);
    assert_true(log->records->runtime == WY_LONGEST && log->records->limit == WY_LONGEST);
}

static bool count_visit(void *data, G_GNUC_UNUSED const wy_log_record *record)
{
    return ++*(int64_t *)data;
}

/* Any period, span and scale, in a zone that changes its clocks within both. */
TEST(a_playback_keeps_order_and_accounts_for_every_record_it_gives)
{
    enum { ROWS = 300 };
    g_autoptr(wy_zone) zone = wy_zone_new("America/Denver", NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(GString) text = g_string_new("submit,nodes,runtime\n");
    int fall_back_s = 1541318400; /* 2018-11-04T08:00Z */
    for (int row = 0; row < ROWS; row++)
        g_string_append_printf(text, "%d,1,1\n",
                               fall_back_s + g_rand_int_range(random, -6000, 6000) * (row % 2 ? 1 : 200));
    g_autoptr(wy_job_log) log = read_text(&one_day, text->str, NULL);

    for (int trial = 0; trial < 200; trial++) {
        wy_period period = {fall_back_s * WY_SECOND + g_rand_int_range(random, -9000, 4000) * WY_HOUR,
                            g_rand_int_range(random, 1, 3000) * WY_HOUR, trial % 3 * WY_DAY, zone};
        wy_log_playback playback = {log,
                                    &period,
                                    0,
                                    fall_back_s * WY_SECOND - g_rand_int_range(random, 0, 300) * WY_HOUR,
                                    trial % 4 * WY_WEEK,
                                    g_rand_double_range(random, 0.1, 3),
                                    trial};
        int64_t skipped[WY_SKIP_REASONS] = {0}, used = 0;
        assert_true(wy_log_playback_visit(&playback, skipped, count_visit, &used));
        assert_int_equal(
            used + skipped[WY_SKIP_OUTSIDE_REPEAT] + skipped[WY_SKIP_OUTSIDE_PERIOD] + skipped[WY_SKIP_THINNED], ROWS);

        g_autoptr(GArray) jobs = jobs_of(&playback, NULL);
        bool is_given[ROWS + 1] = {0};
        wy_tick earliest = -period.warmup;
        for (guint i = 0; i < jobs->len; i++) {
            const wy_job *job = &g_array_index(jobs, wy_job, i);
            assert_true(job->submit >= earliest && job->submit < period.length);
            earliest = job->submit;
            used -= !is_given[(uint32_t)job->id];
            is_given[(uint32_t)job->id] = true;
        }
        assert_int_equal(used, 0);
    }
}

TEST(a_bad_cell_is_an_error_and_not_a_skip)
{
    static const char *const cases[][2] = {
        {"", "j.csv:1: the log has no rows"},
        {"nan,1,1,", "j.csv:2: \"nan\" in column \"submit\" is not a number"},
        {"-1,1,1,", "j.csv:2: \"-1\" in column \"submit\" is negative"},
        {"1514764800000,1,1,", "set jobs.log.units.submit to ms"},
        {"1514764800,1,1,\n0,1,1,\n1514764801,1,1,", "j.csv:3: this submit time is before 1980"},
        {"0,-1,1,", "j.csv:2: \"-1\" in column \"nodes\" is negative"},
        {"0,NaN,1,", "j.csv:2: \"NaN\" in column \"nodes\" is not a number"},
        {"0,100000001,1,", "j.csv:2: the job has 100000001 nodes, and the limit is 100000000"},
        {"0,1,-5,", "j.csv:2: \"-5\" in column \"runtime\" is negative"},
        {"0,1,,", "j.csv:2: the empty cell in column \"runtime\""},
        {"1e9,1,long,", "j.csv:2: \"long\" in column \"runtime\" is not a duration"},
        {"0,1,1,soon", "j.csv:2: \"soon\" in column \"limit\""},
        {"0,1,1,\n2018-01-01,1,1,", "j.csv:3: \"2018-01-01\" in column \"submit\" is not a number"},
        {"43101.127835,1,1,", "serial dates"},
        {"01/02/2018,1,1,", "set jobs.log.date_order"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat("submit,nodes,runtime,limit\n", cases[i][0], NULL);
        GError *error = NULL;
        assert_null(read_text(&one_day, text, &error));
        assert_refused(&error, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_come_in_submit_order_and_ties_in_row_order),
        cmocka_unit_test(a_shuffled_century_comes_out_sorted_and_whole),
        cmocka_unit_test(ids_and_limits_stay_with_their_jobs),
        cmocka_unit_test(a_record_holds_the_longest_times_whole),
        cmocka_unit_test(a_playback_keeps_order_and_accounts_for_every_record_it_gives),
        cmocka_unit_test(a_bad_cell_is_an_error_and_not_a_skip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
