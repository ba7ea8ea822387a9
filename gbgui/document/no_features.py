"""Why a table has no feature to predict from."""

from gbgui.document.document import Document, Role
from gbgui.document.usable import why_not_a_feature
from gbgui.text.bidi import isolated
from gbgui.text.phrases import listed


def why_no_features(document: Document) -> str | None:
    """A message, if the document has no feature and that is none of the user's doing."""
    # With one row, no choice of columns would help.
    if document.roles.features or document.roles.target is None or len(document.table) < 2:
        return None
    ignored = [column for column in document.table.columns if document.roles.of(column.id) is Role.IGNORED]
    if not ignored or not all(map(why_not_a_feature, ignored)):
        return None
    reasons = [f"{isolated(column.name)} ({why_not_a_feature(column)})" for column in ignored]
    target = isolated(document.table.column(document.roles.target).name)
    return f"No column is left to predict {target} from. Left out: {listed(reasons, 60)}."
