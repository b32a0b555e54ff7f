"""Which addresses the study's browser may load."""

from baseliner.policy.addresses import source_hash, source_key, without_secrets
from baseliner.policy.decide import Decision, Policy
from baseliner.policy.engines import Engine, address_or_search, resolve_engine
from baseliner.policy.rules import Rule, shipped_rules, study_rules

__all__ = [
    "Decision",
    "Engine",
    "Policy",
    "Rule",
    "address_or_search",
    "resolve_engine",
    "shipped_rules",
    "source_hash",
    "source_key",
    "study_rules",
    "without_secrets",
]
