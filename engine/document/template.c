#include "document/template.h"

#include <string.h>

#define LINES "LINES_READ LINES_WRITTEN LINES_UPDATED LINES_INPUT LINES_OUTPUT LINES_REJECTED "
#define DATES "STARTDATE ENDDATE LOGDATE DEPDATE REPLAYDATE "
#define MAIN_TABLE "<size_limit_lines/><interval/>"

/* In @fields, "-" before an id disables it, and "=" after it gives another column name. */
static void
append_log_table (GString *xml, const char *kind, const char *tags, const char *fields)
{
  g_auto (GStrv) words = g_strsplit (fields, " ", -1);

  g_string_append_printf (xml, "<%s-log-table><connection/><schema/><table/>%s<timeout_days/>",
                          kind, tags);
  for (guint i = 0; words[i] != NULL; i++)
    {
      gboolean enabled = *words[i] != '-';
      g_auto (GStrv) names = g_strsplit (words[i] + !enabled, "=", 2);
      gboolean has_subject = strcmp (kind, "trans") == 0 && g_str_has_prefix (names[0], "LINES_");

      g_string_append_printf (
          xml, "<field><id>%s</id><enabled>%s</enabled><name>%s</name>%s</field>", names[0],
          enabled ? "Y" : "N", names[names[1] != NULL], has_subject ? "<subject/>" : "");
    }
  g_string_append_printf (xml, "</%s-log-table>", kind);
}

static void
append_channel_table (GString *xml)
{
  append_log_table (xml, "channel", "",
                    "ID_BATCH CHANNEL_ID LOG_DATE LOGGING_OBJECT_TYPE OBJECT_NAME OBJECT_COPY "
                    "REPOSITORY_DIRECTORY FILENAME OBJECT_ID OBJECT_REVISION PARENT_CHANNEL_ID "
                    "ROOT_CHANNEL_ID");
}

static void
append_history (GString *xml)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *date = g_date_time_format (now, "%Y/%m/%d %H:%M:%S.000");

  g_string_append_printf (xml,
                          "<created_user>-</created_user><created_date>%s</created_date>"
                          "<modified_user>-</modified_user><modified_date>%s</modified_date>",
                          date, date);
}

static void
append_transformation (GString *xml)
{
  g_string_append (xml, "<transformation><info><name/><description/><extended_description/>"
                        "<trans_version/><trans_type>Normal</trans_type><directory>/</directory>"
                        "<parameters/><log>");
  append_log_table (xml, "trans", MAIN_TABLE,
                    "ID_BATCH CHANNEL_ID TRANSNAME STATUS " LINES "ERRORS " DATES
                    "LOG_FIELD -EXECUTING_SERVER -EXECUTING_USER -CLIENT");
  append_log_table (xml, "perf", "<interval/>",
                    "ID_BATCH SEQ_NR LOGDATE TRANSNAME STEPNAME STEP_COPY " LINES
                    "ERRORS INPUT_BUFFER_ROWS OUTPUT_BUFFER_ROWS");
  append_channel_table (xml);
  append_log_table (xml, "step", "",
                    "ID_BATCH CHANNEL_ID LOG_DATE TRANSNAME STEPNAME STEP_COPY " LINES
                    "ERRORS -LOG_FIELD");
  append_log_table (xml, "metrics", "",
                    "ID_BATCH CHANNEL_ID LOG_DATE METRICS_DATE METRICS_CODE "
                    "METRICS_DESCRIPTION METRICS_SUBJECT METRICS_TYPE METRICS_VALUE");
  g_string_append (xml, "</log><maxdate><connection/><table/><field/><offset>0.0</offset>"
                        "<maxdiff>0.0</maxdiff></maxdate><size_rowset>10000</size_rowset>"
                        "<sleep_time_empty>50</sleep_time_empty>"
                        "<sleep_time_full>50</sleep_time_full>"
                        "<unique_connections>N</unique_connections>"
                        "<feedback_shown>Y</feedback_shown><feedback_size>50000</feedback_size>"
                        "<using_thread_priorities>Y</using_thread_priorities><shared_objects_file/>"
                        "<capture_step_performance>N</capture_step_performance>"
                        "<step_performance_capturing_delay>1000</step_performance_capturing_delay>"
                        "<step_performance_capturing_size_limit>100"
                        "</step_performance_capturing_size_limit>"
                        "<dependencies/><partitionschemas/><slaveservers/><clusterschemas/>");
  append_history (xml);
  g_string_append (xml, "<key_for_session_key/><is_key_private>N</is_key_private></info>"
                        "<notepads/><order/><step_error_handling/>"
                        "<slave-step-copy-partition-distribution/>"
                        "<slave_transformation>N</slave_transformation><attributes/>"
                        "</transformation>");
}

static void
append_job (GString *xml)
{
  g_string_append (xml, "<job><name/><description/><extended_description/><job_version/>"
                        "<directory>/</directory>");
  append_history (xml);
  g_string_append (xml, "<parameters/><slaveservers/>");
  append_log_table (xml, "job", MAIN_TABLE,
                    "ID_JOB CHANNEL_ID JOBNAME STATUS " LINES "ERRORS " DATES
                    "LOG_FIELD -EXECUTING_SERVER -EXECUTING_USER -START_JOB_ENTRY -CLIENT");
  append_log_table (xml, "jobentry", "",
                    "ID_BATCH CHANNEL_ID LOG_DATE JOBNAME=TRANSNAME JOBENTRYNAME=STEPNAME " LINES
                    "ERRORS RESULT NR_RESULT_ROWS NR_RESULT_FILES -LOG_FIELD -COPY_NR");
  append_channel_table (xml);
  g_string_append (xml, "<pass_batchid>N</pass_batchid><shared_objects_file/><entries/><hops/>"
                        "<notepads/><attributes/></job>");
}

LadleElement *
ladle_template_new_root (LadleDocumentKind kind, const char *name)
{
  g_autoptr (GString) xml = g_string_new (NULL);
  g_autoptr (LadleElement) root = NULL;

  (kind == LADLE_DOCUMENT_JOB ? append_job : append_transformation) (xml);
  root = ladle_element_parse (xml->str, NULL);
  return ladle_element_with_text (root, kind == LADLE_DOCUMENT_JOB ? "name" : "info/name", name);
}
