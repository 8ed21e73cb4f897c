"""The table of shapes: where each scraper and job board keeps a posting's fields."""

import msgspec

from samejob.intake.paths import Spec, edited, found_in, joined, paragraphs, remote_if


class Shape(msgspec.Struct, kw_only=True):
    """A record has this shape if it has every column of one of the marks.

    `fields` go before those of `OURS`. `source` stands in for a missing one where the ids are
    unique across all employers; elsewhere the host of the posting's link does.
    """

    name: str
    marks: tuple[str, ...] = ()
    source: str = ""
    fields: dict[str, Spec]


# Our own names first, then those that scrapers' authors commonly choose.
OURS = Shape(
    name="samejob",
    fields={
        "source": "source",
        "id": "id",
        "title": ("title", "job_title"),
        "description": ("description", "job_description"),
        "company": ("company", "company_name", "employer"),
        "location": ("location", "job_location", joined(", ", "city", "state", "country")),
        "url": ("url", "job_url", "link"),
        "direct_url": ("direct_url", "job_url_direct"),
        "posted_at": ("posted_at", "date_posted", "posted_date", "published_at", "pubDate", "date"),
        "seen_at": ("seen_at", "scraped_at", "crawled_at"),
        "closed": "closed",
        "market": "market",
        "meta": "meta",
    },
)

_BOARD_OWNER = r"//[^/]*\.(?:lever\.co|ashbyhq\.com|greenhouse\.io)/(?!embed/)([^/?#]+)/"
_SECTIONS = ("companyDescription", "jobDescription", "qualifications", "additionalInformation")

SHAPES = (
    Shape(
        name="JobSpy",
        marks=("site job_url", "site job_url_direct", "site title date_posted"),
        fields={
            "source": edited("site", str.lower),
            # Its README saves CSV with an escape character, which doubles every backslash.
            "description": edited("description", lambda text: text.replace("\\\\", "\\")),
        },
    ),
    Shape(
        name="schema.org",
        marks=("@type title", "@type hiringOrganization", "title hiringOrganization"),
        fields={
            # An identifier is the employer's own, so two employers can use the same one.
            "source": joined("/", "hiringOrganization", prefix="schema.org"),
            "id": ("identifier.value", found_in("identifier", r"(.+)")),
            "title": ("title", "name"),
            "description": paragraphs("description", "responsibilities", "qualifications"),
            "company": "hiringOrganization",
            "location": remote_if(
                ("jobLocation", "applicantLocationRequirements"), "jobLocationType"
            ),
            "posted_at": "datePosted",
        },
    ),
    Shape(
        name="Greenhouse",
        marks=("absolute_url title",),
        source="greenhouse",
        fields={
            "description": "content",
            "company": ("company_name", "company", found_in("absolute_url", _BOARD_OWNER)),
            "location": ("location", "location.name"),
            "url": "absolute_url",
            "direct_url": "absolute_url",
            "posted_at": ("first_published", "updated_at"),
        },
    ),
    Shape(
        name="Lever",
        marks=("text hostedUrl", "text categories lists"),
        source="lever",
        fields={
            "title": "text",
            "description": paragraphs(
                ("description", "descriptionPlain"),
                "lists",
                ("salaryDescription", "salaryDescriptionPlain"),
                ("additional", "additionalPlain"),
            ),
            "company": ("company", found_in("hostedUrl", _BOARD_OWNER)),
            "location": remote_if(
                ("categories.allLocations", "categories.location"), "workplaceType"
            ),
            "url": "hostedUrl",
            "direct_url": "hostedUrl",
            "posted_at": "createdAt",
        },
    ),
    Shape(
        name="Ashby",
        marks=("jobUrl descriptionHtml", "jobUrl descriptionPlain", "jobUrl isListed"),
        source="ashby",
        fields={
            "description": ("descriptionHtml", "descriptionPlain"),
            "company": ("company", "company_name", found_in("jobUrl", _BOARD_OWNER)),
            # `isRemote` is also true of hybrid roles.
            "location": remote_if(
                joined("; ", "location", "secondaryLocations.location"),
                ("workplaceType", "isRemote"),
            ),
            "direct_url": "jobUrl",
        },
    ),
    Shape(
        name="Workday",
        marks=("jobPostingInfo", "jobPostingInfo.title"),
        source="workday",
        fields={
            "id": "jobPostingInfo.id",
            "title": "jobPostingInfo.title",
            "description": "jobPostingInfo.jobDescription",
            "company": (
                "company",
                "hiringOrganization.name",
                found_in("jobPostingInfo.externalUrl", r"//([^./]+)\.wd\d+\.myworkdayjobs"),
            ),
            "location": remote_if(
                joined("; ", "jobPostingInfo.location", "jobPostingInfo.additionalLocations"),
                "jobPostingInfo.remoteType",
            ),
            "url": "jobPostingInfo.externalUrl",
            "direct_url": "jobPostingInfo.externalUrl",
            "posted_at": ("jobPostingInfo.startDate", "jobPostingInfo.postedOn"),
        },
    ),
    Shape(
        name="Workday search",
        marks=("title externalPath",),
        source="workday",
        fields={
            "id": "externalPath",
            "location": remote_if("locationsText", "remoteType"),
            "posted_at": ("startDate", "postedOn"),
        },
    ),
    Shape(
        name="SmartRecruiters",
        marks=("name jobAd", "name releasedDate"),
        source="smartrecruiters",
        fields={
            "title": "name",
            "description": paragraphs(*(f"jobAd.sections.{name}" for name in _SECTIONS)),
            "company": ("company", "company.name"),
            "location": remote_if(("location", "location.fullLocation"), "location.remote"),
            "url": "postingUrl",
            "direct_url": "postingUrl",
            "posted_at": "releasedDate",
        },
    ),
    Shape(
        name="Arbeitnow",
        marks=("slug company_name job_types", "slug company_name remote created_at"),
        source="arbeitnow",
        fields={
            "id": "slug",
            "location": remote_if("location", "remote"),
            "posted_at": "created_at",
        },
    ),
    Shape(
        name="Adzuna",
        marks=("redirect_url created", "redirect_url adref"),
        source="adzuna",
        fields={
            "company": ("company", "company.display_name"),
            "location": ("location", "location.display_name"),
            "url": "redirect_url",
            "posted_at": "created",
        },
    ),
    Shape(
        name="JobsPikr",
        marks=("uniq_id job_title",),
        source="jobspikr",
        fields={
            "source": "job_board",
            "id": "uniq_id",
            "description": ("job_description", "html_job_description"),
            "location": (
                joined(", ", "city", "state", "country"),
                "location",
                joined(", ", "inferred_city", "inferred_state", "inferred_country"),
            ),
            "direct_url": "apply_url",
            "posted_at": "post_date",
            "seen_at": ("seen_at", "crawl_timestamp"),
        },
    ),
    Shape(
        name="Indeed feed",
        marks=("referencenumber title",),
        fields={
            "source": "publisher",
            "id": "referencenumber",
            "location": remote_if(
                (joined(", ", "city", "state", "country"), "location"),
                edited("remotetype", lambda text: text.lower().removeprefix("fully ")),
            ),
        },
    ),
)
