"""From a build and the ledger to a published graph."""
