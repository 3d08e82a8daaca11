/* A piece of a user's file, made fit to quote in a message. */
#pragma once

typedef struct {
    char text[96];
} wy_excerpt;

/* The start of `text`, with a ? for each control character or stray byte, and ... where it is cut. */
wy_excerpt wy_excerpt_of(const char *text);
