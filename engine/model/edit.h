/* Edits of a transformation or a job, whose entries count as steps. Each takes a graph, changes
 * only the lines that it must, and returns a new document. References between steps are kept true.
 */

#pragma once

#include "model/graph.h"

/* @wanted, or with a number added if a step has that name. */
char *ladle_graph_make_unique_name (const LadleGraph *graph, const char *wanted);

/* A <step> or an <entry> with the tags that Kettle writes for a new one. */
LadleElement *ladle_step_element_new (const LadleDescriptor *descriptor, const char *name, int x,
                                      int y);

/* Turns a Start entry into a dummy, for a job has only one start. */
void ladle_entry_make_dummy (LadleElement **entry);
/* A job that has only its Start entry. */
LadleDocument *ladle_job_document_new (const char *name);

/* Of one step. A NULL @value is empty. */
LadleDocument *ladle_edit_set_step_text (const LadleGraph *graph, const LadleNode *node,
                                         const char *path, const char *value);

LadleDocument *ladle_edit_add_step (const LadleGraph *graph, LadleElement *step);
/* If the name differs, every hop, option and error handling that names the step follows. */
LadleDocument *ladle_edit_replace_step (const LadleGraph *graph, const LadleNode *node,
                                        LadleElement *step);
/* Removes @nodes with their hops and the references to them. */
LadleDocument *ladle_edit_remove_steps (const LadleGraph *graph, GPtrArray *nodes);

typedef struct
{
  const LadleNode *node;
  int x;
  int y;
} LadleMove;

LadleDocument *ladle_edit_move_steps (const LadleGraph *graph, const LadleMove *moves,
                                      guint n_moves);

/* Refuses a hop that exists already, would make rows go round or leads to a job's start, and says
 * why. */
LadleDocument *ladle_edit_add_hop (const LadleGraph *graph, const LadleNode *from,
                                   const LadleNode *to, GError **error);
/* Also clears the target, info or error setting that the hop served. */
LadleDocument *ladle_edit_remove_hop (const LadleGraph *graph, const LadleHop *hop);
LadleDocument *ladle_edit_enable_hop (const LadleGraph *graph, const LadleHop *hop,
                                      gboolean enabled, GError **error);
LadleDocument *ladle_edit_set_hop_condition (const LadleGraph *graph, const LadleHop *hop,
                                             LadleHopCondition condition);
LadleDocument *ladle_edit_flip_hop (const LadleGraph *graph, const LadleHop *hop, GError **error);

/* Puts @node, which has no hops, in the middle of @hop. It takes over the hop's roles. */
LadleDocument *ladle_edit_insert_on_hop (const LadleGraph *graph, const LadleHop *hop,
                                         const LadleNode *node);
/* Removes the hops of @node, and joins the step before it to those after it. */
LadleDocument *ladle_edit_detach_step (const LadleGraph *graph, const LadleNode *node);

/* Sets the INFO_STEP or TARGET_STEP @option of @node to @step. For a column of a table, this fills
 * the first row that has none, or else adds a row. */
LadleDocument *ladle_edit_assign_step (const LadleGraph *graph, const LadleNode *node,
                                       const LadleOption *option, const char *step);

/* Renames the field @old_name in the options of the steps that it reaches from @node. */
LadleDocument *ladle_edit_rename_field (LadleGraph *graph, LadleVariables *variables,
                                        const LadleNode *node, const char *old_name,
                                        const char *new_name);

/* The old and the new name, in turn, of each field of @node that is renamed in @after. */
GPtrArray *ladle_list_renamed_fields (LadleGraph *graph, LadleGraph *after,
                                      LadleVariables *variables, const LadleNode *node);

/* As ladle_edit_replace_step(), and where that renames fields, the steps downstream follow. */
LadleDocument *ladle_edit_replace_step_and_fields (LadleGraph *graph, LadleVariables *variables,
                                                   const LadleNode *node, LadleElement *step);

/* The options of an <error> element, and a step's own: name, description, copies and so on. */
extern const LadleOption ladle_error_handling_options[];
extern const LadleOption ladle_step_common_options[];
extern const LadleOption ladle_entry_common_options[];
/* The options of the root element, with its parameters and log tables. */
extern const LadleOption ladle_job_options[];
extern const LadleOption ladle_transformation_options[];
extern const LadleOption ladle_note_options[];

/* A NULL @error_handling removes it. */
LadleDocument *ladle_edit_set_error_handling (const LadleGraph *graph, const LadleNode *node,
                                              LadleElement *error_handling);

/* Adds @connection if @old is NULL, and removes @old if @connection is. Steps follow a new name. */
LadleDocument *ladle_edit_set_connection (const LadleGraph *graph, LadleElement *old,
                                          LadleElement *connection);

/* Adds @note if @old is NULL, and removes @old if @note is. */
LadleDocument *ladle_edit_set_note (const LadleGraph *graph, LadleElement *old, LadleElement *note);

/* Spoon's clipboard text for @nodes and @notes, with the hops among them and their connections. */
char *ladle_graph_copy (const LadleGraph *graph, GPtrArray *nodes, GPtrArray *notes);
/* Adds such text with its top left corner at @x, @y. Steps whose names are taken get new ones. */
LadleDocument *ladle_edit_paste (const LadleGraph *graph, const char *xml, int x, int y,
                                 GError **error);

/* Arranges the steps in columns from left to right. */
LadleDocument *ladle_edit_lay_out (const LadleGraph *graph);
