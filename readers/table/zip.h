/* A zip file in memory, whose members are read one at a time in any order. */
#pragma once

#include "core/error.h"

typedef struct wy_zip wy_zip;

/* Fails if `packed` bytes have unpacked to far more than real data does, so that a small file cannot take long. */
bool wy_check_unpacked(const char *name, int64_t packed, int64_t unpacked, GError **error);

/* Fails if a zip file of `size` bytes is too large to be held. */
bool wy_check_zip_size(const char *name, int64_t size, GError **error);

/* It takes over `bytes`, which came from `packed` stored ones. Messages call it `name`. */
wy_zip *wy_zip_new(const char *name, void *bytes, size_t size, int64_t packed, GError **error);
void wy_zip_free(wy_zip *zip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wy_zip, wy_zip_free)

/* What messages call it. */
const char *wy_zip_name(const wy_zip *zip);
/* The paths of its members, ended by NULL. That of a folder or a link is empty. */
const char *const *wy_zip_members(const wy_zip *zip);
/* The index of a path among them, in any letter case, or -1. */
int wy_zip_find(const wy_zip *zip, const char *path);

/* Moves to the start of a member. */
bool wy_zip_seek(wy_zip *zip, int member, GError **error);
/* Reads that member of the wy_zip `data`. It fills in up to `most` bytes and returns how many: 0 at the end, or -1. */
gssize wy_zip_read(void *data, char *buffer, size_t most, GError **error);
