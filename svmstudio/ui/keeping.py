"""Keeping a model for comparison, from wherever the user asks for it."""

from svmstudio.analysis.pages.comparison import recipe_title
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.project.kept_models import is_kept, keeping
from svmstudio.ui.session import Session


def keep_model(session: Session, recipe: Recipe) -> None:
    project = session.project
    title = recipe_title(recipe, project)
    if is_kept(project, recipe):
        session.noticed.emit(f"“{title}” is kept already")
    elif session.edit("Keep a model", lambda project: keeping(project, recipe)):
        where = "" if project.view.page == "gallery" else ". Compare it with others in the Gallery's Compare tab"
        session.noticed.emit(f"Kept “{title}”{where}")
