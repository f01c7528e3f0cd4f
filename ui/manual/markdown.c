#include <md4c.h>

#include "ui/manual/markdown.h"

#define ANCHOR_TAG " <a id=\""

typedef struct
{
  const char *folder;
  const char *action;
  GtkWidget *box; /* where the next block goes */
  GString *markup;
  GtkWidget *picture; /* while its description is read */
  GtkGrid *table;
  int row;
  int column;
  guint number; /* of the next item, or 0 for a bullet */
} Page;

static gboolean
on_link (GtkWidget *label, const char *target, gpointer action)
{
  return gtk_widget_activate_action (label, action, "s", target);
}

static GtkWidget *
take_label (Page *self, const char *style)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "use-markup", TRUE, "label",
                                   g_strchomp (self->markup->str), "selectable", TRUE, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "yalign", 0.0,
                                   "css-classes", (const char *[]){ style, NULL }, NULL);

  g_signal_connect (label, "activate-link", G_CALLBACK (on_link), (gpointer) self->action);
  g_string_truncate (self->markup, 0);
  return label;
}

static void
end_paragraph (Page *self)
{
  if (self->markup->len > 0)
    gtk_box_append (GTK_BOX (self->box), take_label (self, "body"));
}

static void
start_item (Page *self)
{
  GtkWidget *item = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8);
  g_autofree char *mark = self->number > 0 ? g_strdup_printf ("%u.", self->number++)
                                           : g_strdup ("•");

  gtk_box_append (GTK_BOX (self->box), item);
  gtk_box_append (GTK_BOX (item), g_object_new (GTK_TYPE_LABEL, "label", mark, "valign",
                                                GTK_ALIGN_START, "width-chars", 2, NULL));
  self->box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6,
                            "hexpand", TRUE, NULL);
  gtk_box_append (GTK_BOX (item), self->box);
}

char *
ladle_markdown_take_anchor (char *heading)
{
  char *tag = strstr (heading, ANCHOR_TAG);
  const char *anchor;

  if (tag == NULL)
    return g_strdelimit (g_utf8_strdown (heading, -1), " ", '-');
  *tag = '\0';
  anchor = tag + strlen (ANCHOR_TAG);
  return g_strndup (anchor, strcspn (anchor, "\""));
}

static void
add_heading (Page *self, guint level)
{
  GtkWidget *label = take_label (self, level == 1 ? "title-1" : "title-3");
  g_autofree char *text = g_strdup (gtk_label_get_text (GTK_LABEL (label)));
  g_autofree char *anchor = ladle_markdown_take_anchor (text);

  if (!g_str_equal (text, gtk_label_get_text (GTK_LABEL (label))))
    gtk_label_set_text (GTK_LABEL (label), text);
  gtk_widget_set_name (label, anchor);
  gtk_widget_set_margin_top (label, 12);
  gtk_box_append (GTK_BOX (self->box), label);
}

static void
add_cell (Page *self, const char *style)
{
  GtkWidget *label = take_label (self, style);

  gtk_widget_set_hexpand (label, TRUE);
  gtk_grid_attach (self->table, label, self->column++, self->row, 1, 1);
}

static int
enter_block (MD_BLOCKTYPE type, void *detail, void *data)
{
  Page *self = data;

  end_paragraph (self);
  if (type == MD_BLOCK_OL)
    self->number = ((MD_BLOCK_OL_DETAIL *) detail)->start;
  else if (type == MD_BLOCK_UL)
    self->number = 0;
  else if (type == MD_BLOCK_LI)
    start_item (self);
  else if (type == MD_BLOCK_TABLE)
    {
      self->table = g_object_new (GTK_TYPE_GRID, "css-classes",
                                  (const char *[]){ "manual-table", NULL }, NULL);
      self->row = -1;
      gtk_box_append (GTK_BOX (self->box), GTK_WIDGET (self->table));
    }
  else if (type == MD_BLOCK_TR)
    {
      self->row++;
      self->column = 0;
    }
  return 0;
}

static int
leave_block (MD_BLOCKTYPE type, void *detail, void *data)
{
  Page *self = data;

  if (type == MD_BLOCK_H)
    add_heading (self, ((MD_BLOCK_H_DETAIL *) detail)->level);
  else if (type == MD_BLOCK_CODE)
    gtk_box_append (GTK_BOX (self->box), take_label (self, "manual-code"));
  else if (type == MD_BLOCK_TH || type == MD_BLOCK_TD)
    add_cell (self, type == MD_BLOCK_TH ? "heading" : "body");
  else
    end_paragraph (self);
  if (type == MD_BLOCK_LI)
    self->box = gtk_widget_get_parent (gtk_widget_get_parent (self->box));
  return 0;
}

static const char *
get_tag (MD_SPANTYPE type)
{
  switch (type)
    {
    case MD_SPAN_A:
      return "a";
    case MD_SPAN_CODE:
      return "tt";
    case MD_SPAN_EM:
      return "i";
    default:
      return "b";
    }
}

static int
enter_span (MD_SPANTYPE type, void *detail, void *data)
{
  Page *self = data;
  g_autofree char *target = NULL;

  if (type == MD_SPAN_IMG)
    {
      const MD_ATTRIBUTE *source = &((MD_SPAN_IMG_DETAIL *) detail)->src;

      target = g_strdup_printf ("%s/%.*s", self->folder, (int) source->size, source->text);
      end_paragraph (self);
      self->picture = gtk_picture_new_for_resource (target);
      gtk_widget_set_size_request (self->picture, -1, 420);
      gtk_box_append (GTK_BOX (self->box), self->picture);
    }
  else if (type == MD_SPAN_A)
    {
      const MD_ATTRIBUTE *link = &((MD_SPAN_A_DETAIL *) detail)->href;

      target = g_markup_escape_text (link->text, link->size);
      g_string_append_printf (self->markup, "<a href=\"%s\">", target);
    }
  else
    g_string_append_printf (self->markup, "<%s>", get_tag (type));
  return 0;
}

static int
leave_span (MD_SPANTYPE type, void *detail, void *data)
{
  Page *self = data;

  if (type != MD_SPAN_IMG)
    g_string_append_printf (self->markup, "</%s>", get_tag (type));
  else
    {
      gtk_picture_set_alternative_text (GTK_PICTURE (self->picture), self->markup->str);
      g_string_truncate (self->markup, 0);
    }
  return 0;
}

static int
add_text (MD_TEXTTYPE type, const char *text, MD_SIZE size, void *data)
{
  g_autofree char *escaped = g_markup_escape_text (text, size);

  g_string_append (((Page *) data)->markup, type == MD_TEXT_SOFTBR ? " " : escaped);
  return 0;
}

GtkWidget *
ladle_markdown_new (const char *text, const char *folder, const char *action)
{
  static const MD_PARSER parser = { .flags = MD_FLAG_TABLES | MD_FLAG_NOHTML,
                                    .enter_block = enter_block,
                                    .leave_block = leave_block,
                                    .enter_span = enter_span,
                                    .leave_span = leave_span,
                                    .text = add_text };
  g_autoptr (GString) markup = g_string_new (NULL);
  Page page = {
    .folder = folder,
    .action = action,
    .box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 10),
    .markup = markup,
  };

  md_parse (text, strlen (text), &parser, &page);
  return page.box;
}

GtkWidget *
ladle_markdown_find_heading (GtkWidget *self, const char *anchor)
{
  g_return_val_if_fail (GTK_IS_WIDGET (self), NULL);

  GtkWidget *child = gtk_widget_get_first_child (self);

  while (child != NULL && strcmp (gtk_widget_get_name (child), anchor) != 0)
    child = gtk_widget_get_next_sibling (child);
  return child;
}
