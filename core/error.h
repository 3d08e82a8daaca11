/* Failures are GErrors in one domain. A message gives the place, the cause and the way out. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define WY_ERROR g_quark_from_static_string("wattyear")

typedef enum {
    WY_BAD_INPUT, /* the user can correct it: exit status 2 */
    WY_FAILED,    /* a fault of the system, such as a full disk: exit status 1 */
    WY_CANCELLED, /* the progress callback asked to stop */
} wy_error_kind;

/* These set `*error` and evaluate to NULL, which also serves as `false`. */
#define wy_fail(error, ...) (g_set_error(error, WY_ERROR, WY_BAD_INPUT, __VA_ARGS__), NULL)
#define wy_fail_system(error, ...) (g_set_error(error, WY_ERROR, WY_FAILED, __VA_ARGS__), NULL)
/* Puts a place in front of the failure that a callee reported. */
#define wy_fail_within(error, ...) (g_prefix_error(error, __VA_ARGS__), NULL)

/* In a function like printf whose last named parameter is `format`, declares the formatted string `text`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `text` is a name that is declared */
#define WY_FORMAT_INTO(text, format) \
    va_list text##_arguments; \
    va_start(text##_arguments, format); \
    g_autofree char *text = g_strdup_vprintf(format, text##_arguments); \
    va_end(text##_arguments)
/* NOLINTEND(bugprone-macro-parentheses) */
