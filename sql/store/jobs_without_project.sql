-- Jobs stored without a project, for which exactly one project has a job of the same ID.
WITH near AS (SELECT job_key, location, project_id, job_id FROM job_facts WHERE ${window})
SELECT bare.job_key, any_value(named.project_id)
FROM near AS bare JOIN near AS named USING (location, job_id)
WHERE bare.project_id IS NULL AND named.project_id IS NOT NULL
GROUP BY bare.job_key
HAVING count(*) = 1
