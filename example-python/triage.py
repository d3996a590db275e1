"""Decides what happens to a support ticket. It only decides: paging someone is the caller's job."""

import json
import os
import urllib.request

PAGE_FROM = 0.6
ANNOYED_FROM = 0.5

TEAMS = {
    "billing": "Invoices, charges, fees, refunds, tax and subscriptions.",
    "technical": "Bugs, errors and crashes; a till, printer, page or sync that is broken, frozen, slow or down.",
    "account": "Logging in, passwords, codes, permissions, and being locked out or hacked.",
    "other": "Praise, newsletters, job applications, surveys and advertising.",
}
KEY_ACCOUNTS = "Contracts, renewals, and meetings with the account manager."


def questions_for(plan):
    # Only enterprise customers have a team of their own.
    teams = {"key_accounts": KEY_ACCOUNTS, **TEAMS} if plan == "enterprise" else TEAMS
    return {
        "team": {"type": "choice", "instructions": "Which team should take this ticket?", "criteria": teams},
        "is_urgent": {
            "type": "noul",
            "instructions": "Is this ticket urgent?",
            "criteria": {
                "true": "The shop is down, nobody can pay, an account was hacked, or it must be solved immediately or today.",
                "false": "It can wait: a question, an idea, a minor fault, or something for next week. There is no rush.",
            },
        },
        "anger": {
            "type": "score",
            "instructions": "How angry is the writer?",
            "criteria": [
                "Calm or friendly, often with thanks.",
                "Annoyed, disappointed or tired of asking again.",
                "Furious: calls us ridiculous or unacceptable, or threatens a lawyer or leaving.",
            ],
        },
    }


def ask(state, questions):
    """Any client will do, the official SDK included, if it reads these two variables."""
    request = urllib.request.Request(
        os.environ.get("TYPESAFE_BASE_URL", "https://api.typesafe.ai") + "/v1/systemone",
        json.dumps({"model": "jev-1.14.0", "state": state, "questions": questions}).encode(),
        {"Authorization": "Bearer " + os.environ["TYPESAFE_API_KEY"], "Content-Type": "application/json"},
    )
    with urllib.request.urlopen(request, timeout=10) as response:
        return json.load(response)["answers"]


def triage(ticket):
    if ticket["subject"].lower().startswith("automatic reply"):
        return {"action": "close", "team": None}

    # What follows the first quoted line is earlier mail.
    message = ticket["body"].split("\n>")[0].strip()
    answers = ask({"subject": ticket["subject"], "message": message}, questions_for(ticket["plan"]))
    team = answers["team"]["choice"]

    if answers["is_urgent"]["noul"] >= PAGE_FROM and ticket["plan"] != "free":
        return {"action": "page", "team": team}
    if team == "other" and answers["anger"]["score"] < ANNOYED_FROM:
        return {"action": "close", "team": None}
    return {"action": "queue", "team": team}
