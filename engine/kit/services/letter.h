/* A mail from the options that the Mail step and entry share. In the step, the texts name fields.
 */

#pragma once

#include "kit/services/service.h"
#include "net/mail.h"

extern const LadleChoice ladle_letter_securities[];
extern const LadleChoice ladle_letter_ranks[];
extern const LadleChoice ladle_letter_sensitivities[];
extern const LadleOption ladle_letter_picture_columns[];

/* clang-format off */
#define LADLE_LETTER_OPTIONS(kind, password_kind, text_kind) \
  LADLE_PAGE (N_ ("Addresses")), \
  { "destination", kind, NC_ ("mail", "To"), N_ ("Addresses, with spaces between them."), \
    .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED }, \
  { "destinationCc", kind, N_ ("Cc"), .flags = LADLE_OPTION_VARIABLES }, \
  { "destinationBCc", kind, N_ ("Bcc"), .flags = LADLE_OPTION_VARIABLES }, \
  { "replyto", kind, N_ ("Sender’s address"), .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED }, \
  { "replytoname", kind, N_ ("Sender’s name"), .flags = LADLE_OPTION_VARIABLES }, \
  { "replyToAddresses", kind, N_ ("Reply to"), .flags = LADLE_OPTION_VARIABLES }, \
  { "contact_person", kind, N_ ("Contact"), .flags = LADLE_OPTION_VARIABLES }, \
  { "contact_phone", kind, N_ ("Contact’s phone"), .flags = LADLE_OPTION_VARIABLES }, \
  LADLE_PAGE (N_ ("Server")), \
  { "server", kind, N_ ("Server"), .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_REQUIRED }, \
  { "port", kind, N_ ("Port"), .flags = LADLE_OPTION_VARIABLES }, \
  { "use_auth", LADLE_OPTION_BOOLEAN, N_ ("Log in") }, \
  { "auth_user", kind, N_ ("User"), .flags = LADLE_OPTION_VARIABLES, .when = "use_auth" }, \
  { "auth_password", password_kind, N_ ("Password"), .flags = LADLE_OPTION_VARIABLES | LADLE_OPTION_UNCHECKED, \
    .initial = "Encrypted ", .when = "use_auth" }, \
  { "use_secure_auth", LADLE_OPTION_BOOLEAN, N_ ("Encrypt the connection") }, \
  { "secureconnectiontype", LADLE_OPTION_CHOICE, N_ ("Encryption"), .choices = ladle_letter_securities, \
    .when = "use_secure_auth" }, \
  LADLE_PAGE (N_ ("Message")), \
  { "subject", kind, N_ ("Subject"), .flags = LADLE_OPTION_VARIABLES }, \
  { "comment", text_kind, NC_ ("mail", "Text"), .flags = LADLE_OPTION_VARIABLES }, \
  { "only_comment", LADLE_OPTION_BOOLEAN, N_ ("Send only the text") }, \
  { "include_date", LADLE_OPTION_BOOLEAN, N_ ("Add the date") }, \
  { "use_HTML", LADLE_OPTION_BOOLEAN, N_ ("The text is HTML") }, \
  LADLE_KEPT ("encoding", NULL), \
  { "use_Priority", LADLE_OPTION_BOOLEAN, N_ ("Set the priority") }, \
  { "priority", LADLE_OPTION_CHOICE, N_ ("Priority"), .choices = ladle_letter_ranks, \
    .when = "use_Priority" }, \
  { "importance", LADLE_OPTION_CHOICE, N_ ("Importance"), .choices = ladle_letter_ranks, \
    .when = "use_Priority" }, \
  { "sensitivity", LADLE_OPTION_CHOICE, N_ ("Sensitivity"), .choices = ladle_letter_sensitivities, \
    .when = "use_Priority" }, \
  LADLE_PAGE (N_ ("Attachments")), \
  { "embeddedimages/embeddedimage", LADLE_OPTION_TABLE, N_ ("Pictures in the text"), \
    .columns = ladle_letter_picture_columns }, \
  { "zip_files", LADLE_OPTION_BOOLEAN, N_ ("Pack the files in a zip file") }, \
  { "zip_name", LADLE_OPTION_TEXT, N_ ("Its name"), .flags = LADLE_OPTION_VARIABLES, .when = "zip_files" }
/* clang-format on */

typedef struct
{
  const LadleSettings *settings;
  LadleStep *step; /* these two are NULL in the entry */
  LadleRow *row;
  LadleArena *arena;
  const char *report;      /* plain text that follows unless "only_comment" is on, or NULL */
  const GPtrArray *files;  /* the locations to attach */
  const char *zip_name;    /* packs them, if it is not NULL */
  LadleAttachment content; /* one more, if it has a name */
} LadleLetter;

G_GNUC_WARN_UNUSED_RESULT gboolean ladle_letter_send (const LadleLetter *self,
                                                      LadleTransfer *transfer, GError **error);
