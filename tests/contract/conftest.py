from tests.integration.cloud.conftest import aws_session, cloud, moto_endpoint

__all__ = ["aws_session", "cloud", "moto_endpoint"]
