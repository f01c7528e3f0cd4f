/* Order, equality and hashing of values, by Kettle's rules. */

#pragma once

#include "value/field.h"

typedef struct _LadleComparator LadleComparator;

/* Compares values of @left with values of @right, lazy or not and of any two types, in the type
 * and order of @left, whose trim type applies to both sides. A comparator belongs to one thread. */
LadleComparator *ladle_comparator_new (const LadleField *left, const LadleField *right);
/* The same to tell whether a table's column would change: a Boolean counts as the number that it is
 * stored as, so a tinyint(1) of 2 differs from one of 1. */
LadleComparator *ladle_comparator_new_for_columns (const LadleField *left, const LadleField *right);
void ladle_comparator_free (LadleComparator *self);

/* Sets @order below, at or above zero. It fails only where a value must be converted. */
G_GNUC_WARN_UNUSED_RESULT gboolean ladle_comparator_compare (LadleComparator *self, LadleValue left,
                                                             LadleValue right, int *order,
                                                             GError **error);

/* Compares two parsed values of one type, ascending and case-sensitive. Null is lowest. */
int ladle_value_compare (LadleValue left, LadleValue right);

/* Equality as in Java's hash tables, of parsed values: case counts, as does a BigNumber's scale. */
gboolean ladle_value_identical (LadleValue left, LadleValue right);
guint64 ladle_value_hash (LadleValue value);
/* Java's hashCode(), where an order or a partition depends on it. Null is 0. */
guint32 ladle_value_java_hash (LadleValue value);
/* The same as Kettle takes it of a field, where each type has its own number for null. */
guint32 ladle_field_java_hash (const LadleField *field, LadleValue value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LadleComparator, ladle_comparator_free)
