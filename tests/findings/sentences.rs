//! Made-up sentences that are findings under any sane model of reading level.

pub const HARD_SENTENCES: [&str; 4] = [
    "Notwithstanding considerable methodological heterogeneity, the accumulated epidemiological literature \
    substantiates an association between chronic deprivation and diminished cognitive resilience.",
    "Institutional inertia, compounded by fragmented jurisdictional oversight, has nevertheless impeded the \
    implementation of interventions whose efficacy is scarcely disputed.",
    "Asynchronous reconciliation of heterogeneous replicas necessitates idempotent serialization, particularly where \
    intermittent connectivity precludes deterministic arbitration.",
    "Contractual indemnification obligations subsist irrespective of termination, insofar as antecedent liabilities \
    remain unliquidated pending authoritative adjudication.",
];
