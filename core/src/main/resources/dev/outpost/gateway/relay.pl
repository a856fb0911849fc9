# Does what relay.js does, for a sandbox that has Perl. That file describes the frames and the arguments.
# The text of relay.js comes before them, for a Perl that lacks its modules.
BEGIN {
  eval { require strict; require Socket; require Fcntl; require Errno } or exec 'node', '-e', @ARGV or exit 127;
  shift;
}
use strict;
use Socket;
use Fcntl;
use Errno 'EAGAIN';
my ($READY, $OPEN, $DATA, $END, $CLOSE, $CREDIT) = 0 .. 5;
my ($HEADER, $SWEEPS_UNTIL_GONE, $SWEEPS_WITH_UNSENT_BYTES) = (9, 2, 20);
my ($port, $limit, $window) = @ARGV;
$0 = 'outpost-relay';
$SIG{PIPE} = 'IGNORE';

socket(my $server, PF_INET, SOCK_STREAM, 0) or die "$!\n";
setsockopt $server, SOL_SOCKET, SO_REUSEADDR, 1;
until (bind $server, pack_sockaddr_in($port, INADDR_LOOPBACK)) { ++$port < 65536 or die "$!\n" }
listen $server, 4096 or die "$!\n";
fcntl $server, F_SETFL, O_NONBLOCK;

# A connection is "open" while the host knows it. After that it lingers until its client has taken the rest.
my (%open, %lingering, $last_id, $spoke);
my $input = '';

sub send_frame {
  my $frame = pack('CNN', $_[0], $_[1], $_[2] // 0) . ($_[3] // '');
  substr($frame, 0, syswrite(STDOUT, $frame) // exit) = '' while length $frame;
  $spoke = time;
}

sub admit {
  my $peer = accept my $socket, $server or return;
  fcntl $socket, F_SETFL, O_NONBLOCK;
  setsockopt $socket, Socket::IPPROTO_TCP(), Socket::TCP_NODELAY(), 1;
  my $id = ++$last_id;
  $open{$id} = { id => $id, socket => $socket, port => (unpack_sockaddr_in $peer)[0], credit => $window, unsent => '' };
  send_frame($OPEN, $id);
}

sub drop {
  my ($client) = @_;
  close delete $client->{socket};
  delete $lingering{ $client->{id} } or send_frame($CLOSE, $client->{id});
}

# Sends what the credit covers. The rest stays in the socket, which holds the client back.
sub from_client {
  my ($client) = @_;
  my $known = $open{ $client->{id} };
  my $count = sysread $client->{socket}, my $bytes, $known ? $client->{credit} : $window;
  return $! == EAGAIN || drop($client) if !defined $count;
  $client->{ended} = 1 if !$count;
  return if !$known;
  $client->{credit} -= $count;
  send_frame($count ? $DATA : $END, $client->{id}, $count, $bytes);
}

sub to_client {
  my ($client) = @_;
  my $count = syswrite $client->{socket}, $client->{unsent};
  return $! == EAGAIN || drop($client) if !defined $count;
  substr($client->{unsent}, 0, $count) = '';
  send_frame($CREDIT, $client->{id}, $count) if $open{ $client->{id} };
}

# Closing with unread input would reset the connection, and the client could lose the end of its answer.
sub finish {
  my ($client) = @_;
  return if !$client->{answered} || length $client->{unsent};
  $client->{finished} //= (shutdown($client->{socket}, 1), time)[1];
  drop($client) if $lingering{ $client->{id} } && ($client->{ended} || time > $client->{finished} + 2);
}

sub from_host {
  sysread STDIN, $input, 1 << 18, length $input or exit;
  while (length $input >= $HEADER) {
    my ($kind, $id, $count) = unpack 'CNN', $input;
    my $end = $HEADER + ($kind == $DATA ? $count : 0);
    last if length $input < $end;
    my $frame = substr $input, 0, $end, '';
    my $client = $kind == $CLOSE ? delete $open{$id} : $open{$id};
    next if !$client || !$client->{socket};
    $client->{unsent} .= substr $frame, $HEADER;
    @$client{ 'credit', 'missed' } = ($client->{credit} + $count, 0) if $kind == $CREDIT;
    $client->{answered} = 1 if $kind == $END || $kind == $CLOSE;
    $lingering{$id} = $client if $kind == $CLOSE;
  }
}

# Frees the places of clients that gave up, by asking the kernel whether their sockets are still open.
sub sweep {
  my @quiet = grep { $_->{socket} && ($_->{ended} || !$_->{credit}) } values %open or return;
  my %live;
  for my $table ('/proc/net/tcp', '/proc/net/tcp6') {
    open my $rows, '<', $table or next;
    while (<$rows>) {
      my ($from, $to) = /:(\w{4}) \w+:(\w{4}) / or next;
      $live{ hex $from } = 1 if hex $to == $port && (split)[9];
    }
  }
  for my $client (@quiet) {
    $client->{missed} = $live{ $client->{port} } ? 0 : $client->{missed} + 1;
    drop($client) if $client->{missed} >= ($client->{credit} == $window ? $SWEEPS_UNTIL_GONE : $SWEEPS_WITH_UNSENT_BYTES);
  }
}

send_frame($READY, 0, $port);
for (my $until_sweep = 0.5; ; ) {
  my @clients = grep { $_->{socket} } values %open, values %lingering;
  my ($readable, $writable) = ('', '');
  vec($readable, 0, 1) = 1;
  vec($readable, fileno $server, 1) = keys %open < $limit;
  for my $client (@clients) {
    my $descriptor = fileno $client->{socket};
    vec($readable, $descriptor, 1) = !$client->{ended} && ($client->{credit} > 0 || !$open{ $client->{id} });
    vec($writable, $descriptor, 1) = length $client->{unsent} > 0;
  }
  (my $found, $until_sweep) = select $readable, $writable, undef, $until_sweep;
  next if $found < 0;
  from_host() if vec $readable, 0, 1;
  for my $client (@clients) {
    my $descriptor = fileno $client->{socket};
    from_client($client) if vec $readable, $descriptor, 1;
    to_client($client) if $client->{socket} && vec $writable, $descriptor, 1;
    finish($client) if $client->{socket};
  }
  admit() if vec $readable, fileno $server, 1;
  next if $until_sweep > 0;
  $until_sweep = 0.5;
  sweep();
  send_frame($CREDIT, 0) if time > $spoke + 20;
}
