# Applies a unified diff of one hunk in the current folder. A minimal Debian has perl but no patch(1).
use strict;
use warnings;

local $/;
my ($file, $hunk) = <> =~ m{^\+\+\+ b/([^\n]+)\n@@[^\n]*\n(.*)}ms or die "$ARGV is not a unified diff\n";
my $before = $hunk =~ s/^\+.*\n//mgr =~ s/^.//mgr;
my $after  = $hunk =~ s/^-.*\n//mgr  =~ s/^.//mgr;

open my $in, '<', $file or die "$file: $!\n";
my $source = <$in>;
($source =~ s/\Q$before\E/$after/g) == 1 or die "$ARGV does not match exactly one place in $file\n";
open my $out, '>', $file or die "$file: $!\n";
print {$out} $source;
close $out or die "$file: $!\n";
