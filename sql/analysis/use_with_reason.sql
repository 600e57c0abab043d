-- For a FROM clause: the counted rows of job_use, each with the reason for which its job failed.
(SELECT *, if(estimated, slot_ms, 0) AS estimated_slot_ms
 FROM job_use
 LEFT JOIN (SELECT job_key, error_reason FROM job_facts
            WHERE error_reason IS NOT NULL AND use_from < ${to} AND use_to > ${from}) USING (job_key)
 WHERE counted)
