#include <gmock/gmock.h>

#include "model/session/Remote.h"

namespace ridgeline::test {
namespace {

using testing::ElementsAre;

TEST(Remote, APathIsRemoteOnlyIfItNamesABucketOrAMachine) {
    for (const char* path : {"gs://b/logs", "s3://b", "me@tpu-vm.internal:logs", "box:/tmp/x"})
        EXPECT_TRUE(isRemote(path)) << path;
    for (const char* path : {"logs/12:30", "/a:b", "./a:b", "-oProxyCommand=x:y", "a b:c", "http://host/x",
                             ":local:/etc", "a,b=c:d"})
        EXPECT_FALSE(isRemote(path)) << path;
}

TEST(Remote, AnAllowedPlaceCoversOnlyWhatLiesUnderIt) {
    EXPECT_TRUE(liesUnderRemote("gs://team/logs/a", "gs://team/logs/"));
    EXPECT_TRUE(liesUnderRemote("box:logs", "box:"));
    for (const char* url : {"gs://team/logs2", "gs://team/logs/../secret", "s3://team/logs/a", "gs://team"})
        EXPECT_FALSE(liesUnderRemote(url, "gs://team/logs")) << url;
    EXPECT_FALSE(liesUnderRemote("gs://team2/a", "gs://team"));
    EXPECT_FALSE(liesUnderRemote("gs://team/a", ""));
}

TEST(Remote, NamesAloneSortAListingIntoRunsAndHosts) {
    RemoteListing listing{"gs://b/logs"};
    for (const char* path :
         {"plugins/profile/2026_01_02_00_00_00/w10.xplane.pb",
          "plugins/profile/2026_01_02_00_00_00/w9.xplane.pb",
          "plugins/profile/2026_01_02_00_00_00/w9.trace.json.gz",
          "plugins/profile/2026_01_01_00_00_00/w0.xplane.pb", "torch/rank0/trace.json",
          "torch/rank1/trace.json", "ckpt/config.json", "ckpt/weights.pb", "ckpt/state.pkl", "metrics.csv"})
        listing.files.push_back({path, 10, 1});
    const std::vector<RemoteRun> runs = runsInListing(listing);
    const auto named = [](const char* name) { return testing::Field(&RemoteRun::name, name); };
    ASSERT_THAT(runs,
                ElementsAre(named("2026_01_02_00_00_00"), named("2026_01_01_00_00_00"), named("torch")));
    const auto host = [](const char* name) {
        return testing::AllOf(testing::Field(&RemoteRun::Host::name, name),
                              testing::Property(&RemoteRun::Host::size, 10));
    };
    EXPECT_THAT(runs[0].hosts, ElementsAre(host("w9"), host("w10")));
    EXPECT_THAT(runs[2].hosts, ElementsAre(host("rank0"), host("rank1")));
    EXPECT_EQ(runs[2].url, "gs://b/logs/torch");
}

TEST(Remote, SessionsInOneFolderAndNumberedRunsGoByTheirNames) {
    RemoteListing sessions{"s3://b/tb"};
    for (const char* name : {"a.1700000900001", "a.1700000000001", "b.1700000000002", "b.1700000900002"})
        sessions.files.push_back({std::string(name) + ".pt.trace.json"});
    const std::vector<RemoteRun> runs = runsInListing(sessions);
    ASSERT_EQ(runs.size(), 2U);
    EXPECT_THAT(runs[0].hosts, ElementsAre(testing::Field(&RemoteRun::Host::name, "a.1700000900001"),
                                           testing::Field(&RemoteRun::Host::name, "b.1700000900002")));
    EXPECT_EQ(runsInListing({"s3://b", {{"n9/h.xplane.pb", 1, 2}, {"n10/h.xplane.pb", 1, 1}}}).front().name,
              "n10");
}

}  // namespace
}  // namespace ridgeline::test
