# One image for all three. Sandcastle needs this home, this entry point, and this signal to stop without a wait.
ARG BASE_IMAGE
FROM ${BASE_IMAGE}
RUN mkdir -p -m 777 /home/agent
STOPSIGNAL SIGKILL
ENTRYPOINT ["sleep", "infinity"]
