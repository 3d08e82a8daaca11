/* What the writer and the reader of result.h5 agree on.
 *
 * Series, tables and attributes are laid out for other programs. The index is for us: one JSON document with all of a
 * result but the numbers of its series and tables. */
#pragma once

#define WY_H5_FORMAT_ATTRIBUTE "wattyear_result_format"
#define WY_H5_INDEX_GROUP "wattyear"
#define WY_H5_INDEX WY_H5_INDEX_GROUP "/index"
#define WY_H5_TABLES "tables"
