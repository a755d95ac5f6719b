"""Jobs in GraphQL."""

from typing import Any

import graphene
from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.connections import Page, connection_type, list_page, page_arguments
from folkgraph.api.graphql.scalars import JSON, DateTime
from folkgraph.api.visitors import shown_job
from folkgraph.jobs import records


class Job(graphene.ObjectType):
    """An ingest or a training run that was queued for a worker."""

    id = graphene.ID(required=True)
    kind = graphene.String(required=True, description="ingest, build, or the kind of training.")
    name = graphene.String(description="The name of an ingest's file.")
    state = graphene.String(
        required=True, description="queued, running, cancelling, cancelled, failed or done."
    )
    stage = graphene.String(description="What it is doing now.")
    progress = graphene.Float(description="The share of that stage that is done, 0 to 1, where known.")
    attempts = graphene.Int(required=True, description="How often it has been started.")
    funnel = JSON(description="The workspace's funnel after a finished ingest.")
    result = JSON(description="What a finished job reports.")
    error = graphene.String()
    retryable = graphene.Boolean(required=True, description="It failed, and is no unreadable upload.")
    created = DateTime(required=True)
    finished = DateTime()

    @staticmethod
    def resolve_name(job: records.Job, _info: GraphQLResolveInfo) -> str | None:
        return job.arguments.get("name")

    @staticmethod
    def resolve_progress(job: records.Job, _info: GraphQLResolveInfo) -> float | None:
        return (job.done or 0) / job.total if job.total else None

    @staticmethod
    def resolve_funnel(job: records.Job, _info: GraphQLResolveInfo) -> dict[str, Any] | None:
        return job.result if job.kind == "ingest" else None


class Query(graphene.ObjectType):
    jobs = graphene.Field(
        connection_type(Job), required=True, description="The newest first.", **page_arguments()
    )
    job = graphene.Field(Job, id=graphene.ID(required=True))

    @staticmethod
    def resolve_jobs(_root: None, info: GraphQLResolveInfo, **page: Any) -> Page[records.Job]:
        ws, owner = info.context.ws, info.context.owner
        found = list_page(records.list_jobs(ws), **page)
        found.nodes = [shown_job(ws, job, owner) for job in found.nodes]
        return found

    @staticmethod
    def resolve_job(_root: None, info: GraphQLResolveInfo, id: str) -> records.Job | None:
        try:
            return shown_job(info.context.ws, records.get_job(info.context.ws, id), info.context.owner)
        except records.UnknownJobError:
            return None


class Mutation(graphene.ObjectType):
    cancel_job = graphene.Field(Job, id=graphene.ID(required=True), required=True)
    retry_job = graphene.Field(Job, id=graphene.ID(required=True), required=True)

    @staticmethod
    def resolve_cancel_job(_root: None, info: GraphQLResolveInfo, id: str) -> records.Job:
        from folkgraph.jobs.queue import cancel

        return cancel(info.context.ws, id)

    @staticmethod
    def resolve_retry_job(_root: None, info: GraphQLResolveInfo, id: str) -> records.Job:
        from folkgraph.jobs.queue import retry

        return retry(info.context.ws, id)
