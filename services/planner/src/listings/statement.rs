//! The SQL that finds one page of a list. It walks one index in the list's order and stops when the page is
//! full, so its cost does not depend on how many rows there are.

use naqsha_protocol::api::lists::Sort;

/// What leads to the rows. Every filter is applied to them as well.
#[derive(Clone, Copy)]
pub enum Path {
    /// A few ids, which a word or a space has narrowed the list to.
    Ids,
    Status,
    Person,
    Repo,
    All,
}

impl Path {
    pub const ALL: [Self; 5] = [Self::Ids, Self::Status, Self::Person, Self::Repo, Self::All];
}

/// The parameters are the workspace, the list, the person, the statuses, the repository, the words, the
/// ids, the number of rows, and then the cursor's id, its activity and its moment. Each row is an id with its
/// activity at that moment, which is null if that is no longer known.
pub fn statement(path: Path, sort: Sort) -> String {
    const FILTERS: &str = "($3::uuid IS NULL OR created_by IS NOT DISTINCT FROM $3)
        AND ($4::text[] IS NULL OR status = ANY($4)) AND ($5::uuid IS NULL OR $5 = ANY(repo_ids))
        AND ($6::text[] IS NULL OR words LIKE ALL($6)) AND ($7::uuid[] IS NULL OR id = ANY($7))";
    const IN_LIST: &str = "workspace_id = $1::uuid AND list = $2::text";
    let (keys, found) = match path {
        // In this form, Postgres cannot take the list's index for the way to one id.
        Path::Ids => (
            "unnest($7::uuid[])",
            "id = key AND workspace_id IS NOT DISTINCT FROM $1::uuid AND list || '' = $2::text"
                .to_owned(),
        ),
        Path::Status => ("unnest($4::text[])", format!("{IN_LIST} AND status = key")),
        Path::Person => ("unnest(ARRAY[$3::uuid])", format!("{IN_LIST} AND created_by = key")),
        Path::Repo => (
            "unnest(ARRAY[$5::uuid, 'ffffffff-ffff-ffff-ffff-ffffffffffff'])",
            format!("{IN_LIST} AND repo_key = key"),
        ),
        Path::All => ("unnest(ARRAY[0])", IN_LIST.to_owned()),
    };
    let rows = |select: &str, condition: &str| {
        format!(
            "SELECT id, activity FROM {keys} key, LATERAL (
                 SELECT {select} FROM listings WHERE {found} AND {FILTERS} AND {condition}
             ) found"
        )
    };
    match sort {
        Sort::Created => {
            let rows = rows(
                "id, $10::bigint + $11::bigint AS activity",
                "id < $9::uuid ORDER BY id DESC LIMIT $8::bigint",
            );
            format!("{rows} ORDER BY id DESC LIMIT $8")
        }
        Sort::Updated => {
            let unmoved = rows(
                "id, activity",
                "(activity, id) < ($10::bigint, $9::uuid) ORDER BY activity DESC, id DESC LIMIT $8::bigint",
            );
            let moved = rows(
                "id, (SELECT max(old) FROM unnest(earlier) old WHERE old <= $11) AS activity",
                "activity > $11::bigint AND first_activity <= $11 OFFSET 0",
            );
            format!(
                "SELECT id, activity FROM ({unmoved} UNION ALL {moved}) placed
                 WHERE activity IS NULL OR (activity, id) < ($10, $9)
                 ORDER BY activity DESC NULLS FIRST, id DESC LIMIT $8"
            )
        }
    }
}
