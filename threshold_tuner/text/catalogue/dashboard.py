"""What the dashboard tells a visitor about their work."""

TEMPLATES = {
    "gave way": "Turned off: {settings:settings}. {why}",
    "not in this data": "Turned off, as this data lacks the columns: {settings:settings}.",
    "goal is f1": "Groups and classes need a goal, so it is now the best F1.",
    "goal is cost": "As there are costs, the goal is now the lowest cost.",
    "hand gave way": (
        "The threshold that you had set, {threshold:threshold}, made way for the goal's answer."
    ),
    "thresholds cleared": (
        "Your thresholds were for other scores or another class, so they were cleared."
    ),
    "positive changed": "The positive class is now {name:q}.",
    "not tuned again": "The thresholds stay as they were. “Goal” tunes them on these rows.",
    "share given back": "The rows that were set aside help to choose again.",
    "test file dropped": "{name:q} is no longer the test file.",
    "test unusable": "The test rows cannot be used. {why}",
    "too many marks": "The track holds {most} named thresholds. Remove one first.",
    "name in use": "There is a mark named {wanted:q}, so this one is {name:q}.",
    "work is kept": "Your work on {name:q} is kept. Choose it under “Data” to go back.",
    "upload let go": "{name:q} and your work on it were let go, to make room for newer uploads.",
    "data still here": "The data that was loaded is still here.",
    "does not fit": "The decision does not fit this data. Open its data first. {why}",
    "classes differ": "This data lacks the classes {names:list}, or has other columns for them.",
    "restored": "The decision is restored, on the same data that it was made on.",
    "restored on other data": (
        "The decision is restored, but this data differs from the data that it was made on."
    ),
    "link ignored": "These parts of the link do not fit the data, and were left out: {names:list}.",
    "upload gone": "A link cannot bring an upload, so this is not it. Open your file again.",
    "link is partial": (
        "The link could not hold all of that work, such as uploaded files or a long note, so some "
        "is missing here."
    ),
    "groups absent": (
        "There are no rows of {names:list} here, so a decision saved now has no thresholds for "
        "them."
    ),
    "too large to keep": (
        "This upload is too large to keep if the page is reloaded or closed. Save a decision file "
        "to keep your work."
    ),
    "chosen in view": (
        "The thresholds were set before these rows were set aside. Set them again, or let a goal "
        "choose them, and these rows can confirm."
    ),
    "carried over": (
        "The goal has no answer yet, so your thresholds were carried over as far as they fit."
    ),
    "band closed": "The two thresholds cannot cross, so both are now at {threshold:threshold}.",
    "work replaced": "It takes the place of your goal, thresholds, marks and note.",
    "moved in view": (
        "The thresholds were moved while these rows were watched, so they flatter any that are set "
        "by hand. They can still confirm a goal's answer, and Undo takes the move back."
    ),
    "costs dropped": "A grey zone goes by its two targets alone, so the costs were removed.",
    "grey zone off": "A grey zone takes both of its targets, so there is one cut again.",
}
