"""The lesson's steps by their address: a short name, a title, and what draws each."""

from pages.teaching.steps import completing, exercises, formulas, learning, sorting, variants

STEPS = {
    "1": ("Projects", "Six projects, four criteria", sorting.projects),
    "2": ("Stars", "First, stars on each criterion", sorting.stars),
    "3": ("Coalitions", "Then, is the coalition sufficient?", sorting.coalitions),
    "4": ("Learning", "The reverse problem: from ratings to a rule", learning.by_hand),
    "5": ("Formulas", "How the solver is asked", formulas.formulas),
    "6": ("Many rules", "Many rules fit the same ratings", completing.many_models),
    "7": ("Variants", "The variants, and what each one adds", variants.variants),
    "8": ("Exercises", "Exercises", exercises.exercises),
}
