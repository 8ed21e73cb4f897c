from click.testing import CliRunner

from samejob.cli.main import main


def check(text, *flags):
    return CliRunner().invoke(main, ["check", "-", *flags], input=text)


def test_check_shows_where_each_field_came_from():
    result = check("site,job_url,title,date_posted,salary\nindeed,u,Baker,04.02.2026,9\n")
    lines = [" ".join(line.split()) for line in result.output.splitlines()]
    assert result.exit_code == 0
    assert lines[0] == "-: 1 read as JobSpy, 0 rejected"
    assert "source site 1 'indeed'" in lines
    assert "posted_at date_posted 1 2026-02-04 00:00 UTC" in lines
    assert "company - 0" in lines
    assert "Not read: salary" in lines


def test_check_lists_notes_and_rejections_and_fails_on_the_latter():
    result = check("title,posted_at,market\nBaker,soon,\n,2026-02-04,\nMiller,,moon\n")
    assert result.exit_code == 3
    assert "stdin:2: posted_at left out: 'soon' is not a date" in result.output
    assert "stdin:3: title: needs a title or a description" in result.output
    assert "stdin:4: market: 'moon'" in result.output


def test_check_explains_an_unknown_shape_and_takes_the_flag_that_it_shows():
    french = "Poste;Ville\nBoulanger;Lyon\n"
    refused = check(french)
    assert refused.exit_code == 1
    assert "--map title='Poste'" in refused.output
    assert "'Boulanger'" in check(french, "--map", "title=Poste").output
