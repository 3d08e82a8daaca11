#include "output/h5/h5.h"

#include <hdf5.h>
#include <string.h>

#include "core/h5.h"
#include "output/json.h"
#include "output/store.h"
#include "tests/output/sample.h"

static GBytes *bytes_of(const char *path)
{
    char *data;
    gsize size;
    assert_true(g_file_get_contents(path, &data, &size, NULL));
    return g_bytes_new_take(data, size);
}

static GBytes *written(const wy_result *result, const char *path)
{
    g_autoptr(GError) error = NULL;
    wy_h5_write(result, path, &error);
    assert_no_error(error);
    return bytes_of(path);
}

static void assert_same_terms(const GPtrArray *a, const GPtrArray *b)
{
    assert_int_equal(a->len, b->len);
    for (guint i = 0; i < a->len; i++) {
        const wy_term *x = a->pdata[i], *y = b->pdata[i];
        assert_string_equal(x->name, y->name);
        assert_string_equal(x->unit, y->unit);
        assert_string_equal(x->label, y->label);
        assert_string_equal(x->help, y->help);
    }
}

static void assert_same(const wy_result *a, const wy_result *b)
{
    assert_non_null(b);
    g_autofree char *a_json = wy_json_text(a), *b_json = wy_json_text(b);
    assert_string_equal(a_json, b_json);
    assert_memory_equal(&a->axis, &b->axis, sizeof a->axis);
    assert_same_terms(a->figures, b->figures);
    assert_same_terms(a->series, b->series);
    assert_same_terms(a->frames, b->frames);
    for (guint i = 0; i < a->series->len; i++)
        assert_memory_equal(((wy_series *)a->series->pdata[i])->values, ((wy_series *)b->series->pdata[i])->values,
                            wy_result_steps(a) * sizeof(double));
    for (guint i = 0; i < a->frames->len; i++)
        assert_same_terms(((wy_frame *)a->frames->pdata[i])->columns, ((wy_frame *)b->frames->pdata[i])->columns);
}

TEST(a_result_reads_back_whole_with_or_without_series)
{
    for (size_t steps = 0; steps <= 70000; steps += 70000) {
        g_autoptr(wy_result) result = sample_result(steps);
        g_autoptr(GBytes) first = written(result, scratch_path("a.h5"));
        g_autoptr(wy_result) copy = wy_h5_read(scratch_path("a.h5"), NULL);
        assert_same(result, copy);
        const wy_column *curve = wy_frame_column(wy_result_frame(copy, "duration"), "kw");
        assert_near(g_array_index(curve->numbers, double, 0), 7300, 0);
        g_autoptr(GBytes) second = written(copy, scratch_path("b.h5"));
        assert_true(g_bytes_equal(first, second));
    }
    assert_int_equal(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
}

TEST(a_bare_result_reads_back_from_its_folder)
{
    g_autoptr(wy_result) result = wy_result_new();
    g_autoptr(wy_folder) folder = wy_folder_open(scratch_path("out"), "run", false, NULL);
    assert_true(wy_result_store(result, folder, 2, NULL) && wy_folder_commit(folder, NULL));
    g_autoptr(wy_result) copy = wy_result_load(scratch_path("out"), NULL);
    assert_same(result, copy);
    assert_null(copy->scenario);
    g_autofree char *expected = wy_json_text(result), *summary = text_of(scratch_path("out/summary.json"));
    assert_string_equal(summary, expected);
}

TEST(threads_that_write_at_once_write_the_same_bytes)
{
    g_autoptr(wy_result) result = sample_result(100);
    g_autoptr(GBytes) expected = written(result, scratch_path("a.h5"));
    const char *paths[] = {scratch_path("0.h5"), scratch_path("1.h5"), scratch_path("2.h5"), scratch_path("3.h5")};
#pragma omp parallel for num_threads(4)
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        wy_h5_write(result, paths[i], NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(GBytes) actual = bytes_of(paths[i]);
        assert_true(g_bytes_equal(actual, expected));
    }
}

static void assert_refused_or_intact(const wy_result *original, const char *bytes, size_t size)
{
    const char *path = scratch_path("damaged.h5");
    (void)remove(path);
    assert_true(g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
    g_autoptr(GError) error = NULL;
    g_autoptr(wy_result) result = wy_h5_read(path, &error);
    if (result)
        assert_same(original, result);
    else
        assert_refused(&error, "damaged.h5: the file is damaged");
}

TEST(damage_never_gives_a_wrong_result)
{
    g_autoptr(wy_result) result = sample_result(100);
    size_t size;
    g_autofree char *bytes = g_bytes_unref_to_data(written(result, scratch_path("a.h5")), &size);
    for (size_t at = 0; at < size; at += 97) {
        assert_refused_or_intact(result, bytes, at);
        bytes[at] ^= 0x55;
        assert_refused_or_intact(result, bytes, size);
        bytes[at] ^= 0x55;
    }
}

TEST(what_is_no_result_is_refused_by_name)
{
    g_autoptr(GError) error = NULL;
    assert_null(wy_result_load(scratch_path("missing"), &error));
    assert_refused(&error, "missing: cannot open it");
    assert_null(wy_result_load(scratch_path("."), &error));
    assert_refused(&error, "the folder has no result.h5");

    const char *path = scratch_path("other.h5");
    wy_h5_free(wy_h5_create(path, NULL));
    assert_null(wy_result_load(path, &error));
    assert_refused(&error, "not a result of wattyear");

    wy_h5 *file = wy_h5_create(path, NULL);
    wy_h5_set_integer(file, "/", "wattyear_result_format", 99);
    wy_h5_free(file);
    assert_null(wy_result_load(path, &error));
    assert_refused(&error, "has format 99");
}

TEST(a_disk_that_fills_at_any_point_is_a_clean_failure)
{
    g_autoptr(wy_result) result = sample_result(1000);
    g_autoptr(GBytes) whole = written(result, scratch_path("a.h5"));
    for (size_t room = 0; room < g_bytes_get_size(whole); room += 1500) {
        g_autoptr(GError) error = NULL;
        limit_file_size(room);
        wy_h5_write(result, scratch_path("full.h5"), &error);
        limit_file_size(RLIM_INFINITY);
        assert_true(g_error_matches(error, WY_ERROR, WY_FAILED));
        assert_contains(error->message, "full.h5: cannot write it (File too large)");
    }
    g_autoptr(GBytes) later = written(result, scratch_path("full.h5"));
    assert_true(g_bytes_equal(later, whole));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_reads_back_whole_with_or_without_series),
        cmocka_unit_test(a_bare_result_reads_back_from_its_folder),
        cmocka_unit_test(threads_that_write_at_once_write_the_same_bytes),
        cmocka_unit_test(damage_never_gives_a_wrong_result),
        cmocka_unit_test(what_is_no_result_is_refused_by_name),
        cmocka_unit_test(a_disk_that_fills_at_any_point_is_a_clean_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
