/* A search as its user asks for it, at the command line or through the installed header. */
#pragma once

#include "sim/studies/size/spec.h"

/* The values of the flags of `wattyear size`, as they were typed. Each is NULL if it was not given. */
typedef struct {
    GStrv most, least, limits, varied;
    char *between, *demand, *best;
} wy_size_request;

void wy_size_request_clear(wy_size_request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wy_size_request, wy_size_request_clear)

/* Checks the request, and fills in `spec` but for its scenario, seeds and command. It borrows the request. */
bool wy_size_request_read(const wy_size_request *request, wy_size_spec *spec, GError **error);

/* Does the one search, or one for each value that the request varies. */
wy_result *wy_size_request_answer(const wy_size_request *request, const wy_size_spec *spec, const wy_workers *workers,
                                  GError **error);
