/* Text of many lines, in the colours of the theme and with completion. */

#pragma once

#include <gtksourceview/gtksource.h>

#include "ui/widgets/widgets.h"

/* @language is the id of one of GtkSourceView's, "" for code that it has no colours for, or NULL
 * for prose. */
GtkWidget *ladle_source_view_new (const char *language, const char *label);
char *ladle_source_view_dup_text (GtkWidget *view);
/* It replaces only what differs, and puts the cursor there if the view is in use. @text may be
 * NULL. */
void ladle_source_view_set_text (GtkWidget *view, const char *text);
/* @point is in the coordinates of @view. */
void ladle_source_view_place_cursor (GtkWidget *view, const graphene_point_t *point);
/* Makes the cursor show where what is dragged over @target would land. */
void ladle_source_view_follow_drop (GtkWidget *view, GtkDropTarget *target);
/* Types @text at @point, or for NULL in place of the selection, and takes the focus. */
void ladle_source_view_insert (GtkWidget *view, const char *text, const graphene_point_t *point);
/* Underlines the word at the character @offset and puts the cursor there, until the next edit. */
void ladle_source_view_mark_error (GtkWidget *view, int offset);

/* The same for a whole line, from 1, and it leaves the cursor alone. 0 marks none. */
void ladle_source_view_mark_line (GtkWidget *view, guint line);

/* source-completion.c */

#define LADLE_TYPE_COMPLETER (ladle_completer_get_type ())
G_DECLARE_FINAL_TYPE (LadleCompleter, ladle_completer, LADLE, COMPLETER, GObject)

typedef struct
{
  const char *before;    /* the line up to the word being typed */
  gboolean is_requested; /* with Alt+/, and not just by typing */
} LadleCompleting;

/* Calls ladle_completer_add() for each suggestion. */
typedef void (*LadleCompleterFunc) (LadleCompleter *completer, const LadleCompleting *completing,
                                    gpointer user_data);

/* It belongs to @view. */
LadleCompleter *ladle_completer_new (GtkWidget *view, LadleCompleterFunc func, gpointer user_data);
/* Offers @name if it holds the word being typed. @text is what it inserts, and @detail may be NULL.
 */
void ladle_completer_add (LadleCompleter *self, const char *name, const char *text,
                          const char *detail);
/* Asks for the suggestions again, if they are open. */
void ladle_completer_refresh (LadleCompleter *self);
