import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest


def user_of(visitor):
    return visitor.get("/api/me")["user"]


def sign_in(visitor, username, password):
    return visitor.request("POST", "/api/sign-in", {"username": username, "password": password})


def test_signing_up_in_and_out(server):
    ada = server.host("Ada L")
    assert user_of(ada) == {"username": "Ada L"}

    browser = server.visitor()
    assert user_of(browser) is None
    cookie = sign_in(browser, " ada l", ada.password).headers["set-cookie"].lower()
    assert "httponly" in cookie and "samesite=lax" in cookie and "secure" not in cookie
    assert user_of(browser) == {"username": "Ada L"}

    browser.post("/api/sign-out")
    assert user_of(browser) is None and not browser.client.cookies
    assert user_of(ada), "another device stays signed in"
    ada.post("/api/sign-out")
    assert user_of(ada) is None, "the token itself is dead"


def test_behind_https_the_cookie_is_secure(server):
    body = {"username": "secure", "password": "long enough"}
    answer = server.visitor().request("POST", "/api/accounts", body, {"x-forwarded-proto": "https"})
    assert "secure" in answer.headers["set-cookie"].lower()


def test_a_bearer_token_is_never_helped_by_cookies(server):
    host = server.host()
    host.token = "mbuser_wrong"
    assert host.client.cookies and user_of(host) is None


def test_a_wrong_name_and_a_wrong_password_get_the_same_answer(server):
    known = server.host().username
    answers = [sign_in(server.visitor(), name, "a wrong one") for name in (known, "nobody", "")]
    assert {(answer.status_code, answer.text) for answer in answers} == {(401, answers[0].text)}


@pytest.mark.parametrize(
    ("username", "password", "status", "said"),
    [
        ("TAKEN", "long enough", 409, "is taken"),
        ("\uff54aken", "long enough", 409, "is taken"),
        ("", "long enough", 400, "1 to 40"),
        ("a" * 41, "long enough", 400, "1 to 40"),
        ("a\u202eb", "long enough", 400, "1 to 40"),
        ("(local host)", "long enough", 400, "1 to 40"),
        ("bob", "2short", 400, "8 to 1,024"),
        ("bob", 12345678, 400, "password: "),
    ],
)
def test_a_bad_sign_up_is_explained(server, username, password, status, said):
    visitor = server.visitor()
    visitor.request("POST", "/api/accounts", {"username": "taken", "password": "long enough"})
    answer = visitor.request("POST", "/api/accounts", {"username": username, "password": password})
    assert answer.status_code == status
    assert said in answer.json()["message"] and str(password) not in answer.text


@pytest.mark.parametrize(("path", "status"), [("/api/sign-in", 401), ("/api/accounts", 400)])
@pytest.mark.parametrize("field", ["username", "password"])
def test_a_huge_text_is_refused_before_it_is_normalised(server, monkeypatch, path, status, field):
    lengths, normalize = [0], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, s: lengths.append(len(s)) or normalize(form, s)
    )
    body = {"username": "ada", "password": "long enough", field: "a" + "\u0301\u0316" * 2000}
    assert server.visitor().request("POST", path, body).status_code == status
    assert max(lengths) < 100


def test_the_longest_name_signs_in_with_its_accents_typed_apart(server):
    host = server.host("\u1f82" * 40)
    apart = unicodedata.normalize("NFD", host.username)
    assert len(apart) == 160
    assert sign_in(server.visitor(), f" {apart} ", host.password).status_code == 200


def test_a_sign_in_runs_out(server, monkeypatch):
    monkeypatch.setattr("arena.accounts.sign_in.SIGN_IN_SECONDS", -1)
    host = server.host()
    assert user_of(host) is None


def test_the_host_link_signs_in_one_browser_once(server):
    link = server.call(server.server.host_link, "/rooms/abc")
    token = link.split("/")[4].partition("?")[0]
    early = server.visitor()
    early.token = token
    assert user_of(early) is None, "the link's own token is no sign-in"
    assert "set-cookie" not in early.request("HEAD", link).headers

    browsers = [server.visitor() for _ in range(4)]
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda browser: browser.request("GET", link), browsers))
    assert sorted(answer.status_code for answer in answers) == [303, 403, 403, 403]
    (winner,) = filter(user_of, browsers)
    assert winner.request("GET", link).headers["location"] == "/rooms/abc"
    assert winner.room()["code"]


@pytest.mark.parametrize("onward", ["//other.example", "https://other.example", "/\\other.example"])
def test_the_host_link_leads_nowhere_else(server, onward):
    link = server.call(server.server.host_link, onward)
    assert server.visitor().request("GET", link).headers["location"] == "/"


def test_the_local_host_has_no_password(server):
    name = server.call(server.server.local_host).username
    assert sign_in(server.visitor(), name, "").status_code == 401
