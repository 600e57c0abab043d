-- The packed seconds of the jobs that ran in a reservation, without script parents.
SELECT period, seconds, reservation_id, job_id, job_type, project_id, estimated
FROM (FROM job_use
      WHERE ${periods} AND ${where} AND counted AND reservation_id <> 'default-pipeline')
JOIN (SELECT job_key, job_id FROM job_facts WHERE ${overlaps} AND ${jobs}) USING (job_key)
ORDER BY period, reservation_id, job_id
