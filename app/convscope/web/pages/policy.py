"""The pages' content security policy: nothing inline, and nothing from another host."""

from collections.abc import Sequence

POLICY = (
    "default-src 'none'",
    "script-src 'self' 'wasm-unsafe-eval'",
    "style-src 'self'",
    "font-src data:",
    "img-src 'self' data:",
    "connect-src 'self' blob:",
    "base-uri 'none'",
    "form-action 'self'",
)


def security_headers(frame_origins: Sequence[str]) -> dict[str, str]:
    policy = list(POLICY)
    # In a policy, * would leave out editors' notebooks, which have schemes of their own.
    if "*" not in frame_origins:
        policy.append(" ".join(["frame-ancestors 'self'", *frame_origins]))
    return {"Content-Security-Policy": "; ".join(policy), "X-Content-Type-Options": "nosniff"}
