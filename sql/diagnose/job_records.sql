-- What a JobRecord holds, in the order that read_jobs expects. Plans and query text are left out.
SELECT job_key, parent_key, location, project_id, job_id, user_email, job_type, statement_type,
       priority, state, reservation_id, parent_job_id, query_hash, labels, destination_table,
       referenced_tables, error_reason, creation_time, start_time,
       coalesce(end_time, seen_until), total_slot_ms, total_bytes_processed, total_bytes_billed,
       cache_hit, is_script
FROM job_facts
WHERE ${where}
