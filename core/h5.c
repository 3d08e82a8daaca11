#include "core/h5.h"

#include <errno.h>
#include <hdf5.h>
#include <hdf5_hl.h>
#include <unistd.h>

#include "core/fingerprint.h"

struct wy_h5 {
    char *path;
    bool writing, failed;
    int cause; /* errno at the first failure */
    hid_t id;
    H5E_auto2_t printer; /* of the program that we are part of */
    void *printer_data;
};

static GRecMutex library_lock;

#ifdef __SANITIZE_ADDRESS__
/* HDF5 loses memory of its own when a write fails or a file is damaged, and no call frees it. */
#include <sanitizer/lsan_interface.h>
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void)
{
    return "leak:libhdf5\n";
}
#endif

/* Any HDF5 identifier, released at the end of its scope. */
typedef hid_t handle;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(handle, H5Idec_ref, H5I_INVALID_HID)

bool wy_h5_require(wy_h5 *file, bool holds)
{
    if (!holds && !file->failed) {
        file->failed = true;
        file->cause = errno;
    }
    return !file->failed;
}

/* HDF5 refuses an invalid identifier, so a failure anywhere in a chain of calls shows in the last. */
static bool check(wy_h5 *file, int64_t status)
{
    return wy_h5_require(file, status >= 0);
}

/* Without times, equal contents give equal bytes. netCDF lists a group's members in the order of their creation. */
static hid_t creation_list(hid_t kind)
{
    hid_t list = H5Pcreate(kind);
    H5Pset_obj_track_times(list, false);
    if (kind != H5P_DATASET_CREATE)
        H5Pset_link_creation_order(list, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
    return list;
}

static hid_t open_id(const char *path, bool writing)
{
    g_auto(handle) access = H5Pcreate(H5P_FILE_ACCESS);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0))
    H5Pset_file_locking(access, false, true); /* some cluster file systems refuse locks */
#endif
    H5Pset_sieve_buf_size(access, 0); /* so that a write fails in its own call, and not at a later close */
    if (!writing)
        return H5Fopen(path, H5F_ACC_RDONLY, access);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18); /* the oldest format that checksums its structure */
    g_auto(handle) creation = creation_list(H5P_FILE_CREATE);
    return H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
}

static wy_h5 *start(const char *path, bool writing, GError **error)
{
    g_rec_mutex_lock(&library_lock);
    H5dont_atexit(); /* after a failed write, the clean-up of HDF5 1.10 crashes */
    g_autoptr(wy_h5) file = g_new(wy_h5, 1);
    *file = (wy_h5){.path = writing ? g_path_get_basename(path) : g_strdup(path), .writing = writing};
    H5Eget_auto2(H5E_DEFAULT, &file->printer, &file->printer_data);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    errno = 0;
    file->id = open_id(path, writing);
    if (check(file, file->id))
        return g_steal_pointer(&file);
    wy_h5_close(file, error);
    return NULL;
}

wy_h5 *wy_h5_create(const char *path, GError **error)
{
    return start(path, true, error);
}

wy_h5 *wy_h5_open(const char *path, GError **error)
{
    if (access(path, R_OK))
        return wy_fail(error, "%s: cannot open it (%s); check the path", path, g_strerror(errno));
    return start(path, false, error);
}

bool wy_h5_close(wy_h5 *file, GError **error)
{
    if (file->id >= 0)
        check(file, H5Fclose(file->id));
    file->id = H5I_INVALID_HID;
    if (!file->failed)
        return true;
    if (file->writing)
        return wy_fail_system(error, "%s: cannot write it (%s); make room, or write elsewhere", file->path,
                              file->cause ? g_strerror(file->cause) : "HDF5 refused");
    if (file->cause == ENOMEM)
        return wy_fail_system(error, "%s: not enough memory to read it", file->path);
    return wy_fail(error, "%s: the file is damaged, or is not one that wattyear wrote; copy it again or make it anew",
                   file->path);
}

void wy_h5_free(wy_h5 *file)
{
    if (!file)
        return;
    wy_h5_close(file, NULL);
    H5Eclear2(H5E_DEFAULT);
    H5Eset_auto2(H5E_DEFAULT, file->printer, file->printer_data);
    g_rec_mutex_unlock(&library_lock);
    g_free(file->path);
    g_free(file);
}

/* What calls start from: nothing, once one has failed. */
static hid_t root(const wy_h5 *file)
{
    return file->failed ? H5I_INVALID_HID : file->id;
}

static hid_t text_type(size_t size)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, size);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
}

static void set_attribute(wy_h5 *file, const char *object, const char *name, hid_t type, const void *value)
{
    g_auto(handle) space = H5Screate(H5S_SCALAR), owner = H5Oopen(root(file), object, H5P_DEFAULT);
    g_auto(handle) attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    check(file, H5Awrite(attribute, type, value));
}

void wy_h5_set_text(wy_h5 *file, const char *object, const char *name, const char *text)
{
    g_auto(handle) type = text_type(H5T_VARIABLE);
    set_attribute(file, object, name, type, (const void *)&text);
}

void wy_h5_set_integer(wy_h5 *file, const char *object, const char *name, int64_t value)
{
    set_attribute(file, object, name, H5T_NATIVE_INT64, &value);
}

void wy_h5_put_group(wy_h5 *file, const char *name)
{
    g_auto(handle) creation = creation_list(H5P_GROUP_CREATE);
    g_auto(handle) group = H5Gcreate2(root(file), name, H5P_DEFAULT, creation, H5P_DEFAULT);
    check(file, group);
}

static hid_t create_dataset(wy_h5 *file, const char *name, hid_t type, hid_t space)
{
    g_auto(handle) creation = creation_list(H5P_DATASET_CREATE);
    return H5Dcreate2(root(file), name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
}

void wy_h5_put_dimension(wy_h5 *file, const char *name, int64_t first, int64_t step, size_t count)
{
    enum { BLOCK = 1 << 15 };
    g_autofree int64_t *block = g_new(int64_t, BLOCK);
    g_autofree char *last_part = g_path_get_basename(name);
    g_auto(handle) space = H5Screate_simple(1, &(hsize_t){count}, NULL);
    g_auto(handle) scale = create_dataset(file, name, H5T_NATIVE_INT64, space);
    check(file, H5DSset_scale(scale, last_part));
    for (hsize_t done = 0; done < count && !file->failed; done += BLOCK) {
        hsize_t length = MIN(count - done, BLOCK);
        for (hsize_t i = 0; i < length; i++, first += step)
            block[i] = first;
        g_auto(handle) part = H5Screate_simple(1, &length, NULL);
        H5Sselect_hyperslab(space, H5S_SELECT_SET, &done, NULL, &length, NULL);
        check(file, H5Dwrite(scale, H5T_NATIVE_INT64, part, space, H5P_DEFAULT, block));
    }
}

/* Returns the number of values written. */
static size_t put_array(wy_h5 *file, const char *name, const char *dimension, hid_t type, const void *values)
{
    g_auto(handle) scale = H5Dopen2(root(file), dimension, H5P_DEFAULT), space = H5Dget_space(scale);
    g_auto(handle) array = create_dataset(file, name, type, space);
    g_auto(handle) transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_buffer(transfer, 1 << 15, NULL, NULL); /* or it clears a megabyte for each column of texts */
    if (check(file, H5Dwrite(array, type, H5S_ALL, H5S_ALL, transfer, values)))
        check(file, H5DSattach_scale(array, scale, 0));
    return file->failed ? 0 : (size_t)H5Sget_simple_extent_npoints(space);
}

void wy_h5_put_numbers(wy_h5 *file, const char *name, const char *dimension, const double *values)
{
    size_t count = put_array(file, name, dimension, H5T_NATIVE_DOUBLE, values);
    wy_h5_set_integer(file, name, "checksum", (int64_t)wy_fingerprint(values, count * sizeof *values));
}

void wy_h5_put_texts(wy_h5 *file, const char *name, const char *dimension, const char *const *texts)
{
    g_auto(handle) type = text_type(H5T_VARIABLE);
    put_array(file, name, dimension, type, (const void *)texts);
}

void wy_h5_put_document(wy_h5 *file, const char *name, const char *text)
{
    size_t size = strlen(text) + 1;
    g_auto(handle) type = text_type(size), space = H5Screate(H5S_SCALAR);
    g_auto(handle) document = create_dataset(file, name, type, space);
    check(file, H5Dwrite(document, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text));
    wy_h5_set_integer(file, name, "checksum", (int64_t)wy_fingerprint(text, size));
}

bool wy_h5_has_attribute(wy_h5 *file, const char *object, const char *name)
{
    htri_t exists = H5Aexists_by_name(root(file), object, name, H5P_DEFAULT);
    return check(file, exists) && exists;
}

int64_t wy_h5_integer(wy_h5 *file, const char *object, const char *name)
{
    int64_t value = 0;
    g_auto(handle) attribute = H5Aopen_by_name(root(file), object, name, H5P_DEFAULT, H5P_DEFAULT);
    g_auto(handle) space = H5Aget_space(attribute);
    if (wy_h5_require(file, H5Sget_simple_extent_npoints(space) == 1))
        check(file, H5Aread(attribute, H5T_NATIVE_INT64, &value));
    return value;
}

/* Reads `count` values of `type`, and puts a zero byte after them. They must fit in the file, so that a small file
 * cannot claim much memory. */
static void *read_checked(wy_h5 *file, const char *name, hid_t type, size_t count)
{
    g_auto(handle) dataset = H5Dopen2(root(file), name, H5P_DEFAULT), space = H5Dget_space(dataset);
    hsize_t file_size = 0;
    size_t width = H5Tget_size(type);
    H5Fget_filesize(root(file), &file_size);
    if (!wy_h5_require(file,
                       width && count <= file_size / width && H5Sget_simple_extent_npoints(space) == (hssize_t)count))
        return NULL;
    size_t size = count * width;
    g_autofree char *data = g_try_malloc(size + 1);
    if (!wy_h5_require(file, data) || !check(file, H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data)))
        return NULL;
    data[size] = '\0';
    bool intact = wy_h5_integer(file, name, "checksum") == (int64_t)wy_fingerprint(data, size);
    return wy_h5_require(file, intact) ? g_steal_pointer(&data) : NULL;
}

double *wy_h5_numbers(wy_h5 *file, const char *name, size_t count)
{
    return read_checked(file, name, H5T_NATIVE_DOUBLE, count);
}

char *wy_h5_document(wy_h5 *file, const char *name)
{
    g_auto(handle) document = H5Dopen2(root(file), name, H5P_DEFAULT), stored = H5Dget_type(document);
    g_auto(handle) type = text_type(H5Tget_size(stored));
    return read_checked(file, name, type, 1);
}
