#include <QCryptographicHash>
#include <QDir>
#include <fstream>

#include "core/api/attention.h"
#include "core/base/file_lock.h"
#include "core/download/hub.h"
#include "core/formats/hub_cache.h"
#include "core/runs/exchange.h"
#include "core/runs/models.h"
#include "tests/support/loopback.h"
#include "tests/support/samples.h"
#include "tests/support/tiny_checkpoint.h"

namespace lexiscope::test {
namespace {

/// A hub with the one model me/tiny, whose weights lie on a second server.
struct LocalHub {
    explicit LocalHub(const Scratch& scratch) : folder(TinyCheckpoint("bert").write(scratch / "served")) {
        qputenv("HF_ENDPOINT", QByteArray::fromStdString(hub.address()));
        qputenv("HF_HUB_CACHE", (scratch / "cache").string().c_str());
        qputenv("HF_TOKEN", "secret");
        qputenv("HF_HOME", (scratch / "home").string().c_str());
        for (const char* name : {"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "HF_TOKEN_PATH"}) qunsetenv(name);
    }

    static void reply(QTcpSocket& socket, int status, const std::string& headers, const std::string& body = {}) {
        socket.write(QByteArray::fromStdString(
            fmt::format("HTTP/1.1 {} X\r\n{}Connection: close\r\n\r\n{}", status, headers, body)));
        socket.disconnectFromHost();
    }
    static std::string hashOf(const std::string& bytes, QCryptographicHash::Algorithm algorithm) {
        return QCryptographicHash::hash(QByteArrayView(bytes), algorithm).toHex().toStdString();
    }

    void answer(QTcpSocket& socket) {
        ++requests;
        if (outage > 0) return reply(socket, outage, "");
        const QString request(socket.readAll());
        const QString path = request.section(' ', 1, 1);
        const std::string file = path.section('/', 5).toStdString();
        if (path.startsWith("/old/")) return reply(socket, 307, "Location: /me" + path.mid(4).toStdString() + "\r\n");
        if (!path.startsWith("/me/tiny/")) return reply(socket, 401, "X-Error-Code: RepoNotFound\r\n");
        if (!request.contains("Bearer secret")) return reply(socket, 403, "X-Error-Code: GatedRepo\r\n");
        if (!exists(folder / file)) return reply(socket, 404, "X-Error-Code: EntryNotFound\r\n");
        const std::string body = contentsOf(folder / file);
        const std::string known = fmt::format("X-Repo-Commit: {}\r\n", commit);
        if (file == "model.safetensors") {
            return reply(
                socket, 302,
                fmt::format("{}X-Linked-Etag: \"{}\"\r\nX-Linked-Size: {}\r\nLocation: {}/blob?key=private\r\n", known,
                            hashOf(body, QCryptographicHash::Sha256), claimedBytes.value_or(body.size()),
                            store.address()));
        }
        const std::string tag = hashOf(fmt::format("blob {}{}{}", body.size(), '\0', body), QCryptographicHash::Sha1);
        reply(socket, 200, fmt::format("{}ETag: W/\"{}\"\r\nContent-Length: {}\r\n", known, tag, body.size()),
              request.startsWith("HEAD") ? "" : body);
    }

    void serveWeights(QTcpSocket& socket) {
        const QString request = QString(socket.readAll()).toLower();
        leaked = leaked || request.contains("secret");
        starts.push_back(request.section("range: bytes=", 1).section('-', 0, 0).toInt());
        const std::string rest = contentsOf(folder / "model.safetensors").substr(starts.back());
        reply(socket, starts.back() > 0 ? 206 : 200, fmt::format("Content-Length: {}\r\n", rest.size()),
              rest.substr(0, mostBytes));
    }

    Path folder;
    std::string commit = std::string(40, 'a');
    size_t mostBytes = SIZE_MAX;
    std::optional<uint64_t> claimedBytes;
    std::vector<int> starts;
    bool leaked = false;
    int outage = 0;
    int requests = 0;
    Loopback hub{[this](QTcpSocket& socket) { answer(socket); }};
    Loopback store{[this](QTcpSocket& socket) { serveWeights(socket); }};
};

}  // namespace

class HubTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aDownloadResumesFillsTheCacheAndThenWorksOffline() {
        Lab lab;
        LocalHub server(lab.scratch);
        server.mostBytes = 1000;
        const std::string broken = refusalOf([&] { importRun(lab.workspace, "hf:me/tiny"); });
        QVERIFY(qString(broken).contains("connection broke") && !qString(broken).contains("private"));
        QVERIFY(listRuns(lab.workspace).empty());
        server.mostBytes = SIZE_MAX;
        const Run run = importRun(lab.workspace, "hf:me/tiny");
        QVERIFY(run.name == "tiny" && run.settings["revision"] == server.commit);
        const Path cache = lab.scratch / "cache/models--me--tiny";
        CHECK_EQUAL(contentsOf(cache / "refs/main"), server.commit);
        QVERIFY(equivalent(
            cache / "snapshots" / server.commit / "model.safetensors",
            cache / "blobs" /
                LocalHub::hashOf(contentsOf(server.folder / "model.safetensors"), QCryptographicHash::Sha256)));
        QVERIFY(file_size(lab.workspace.file(run.weights)) < file_size(server.folder / "model.safetensors") / 2);

        importRun(lab.workspace, "hf:me/tiny@" + server.commit);
        server.hub.close();
        QCOMPARE(loadAs<Attention>(lab.workspace, importRun(lab.workspace, "hf:me/tiny"))->shape().layers, 2U);
        CHECK_EQUAL(server.starts, std::vector{0, 1000});
        QVERIFY(!server.leaked);
        remove_all(cache);
        CHECK_REFUSED(loadAs<Attention>(lab.workspace, run), "not in the Hugging Face cache");
        CHECK_REFUSED(importRun(lab.workspace, "hf:me/tiny"), "cannot be reached", "not in the cache");
        qputenv("HF_HUB_OFFLINE", "1");
        CHECK_REFUSED(importRun(lab.workspace, "hf:me/tiny"), "HF_HUB_OFFLINE");
    }

    void theSizeIsKnownBeforehandAndWhatCannotFitIsNotFetched() {
        Lab lab;
        LocalHub server(lab.scratch);
        const uint64_t bytes = file_size(server.folder / "model.safetensors");
        QCOMPARE(hubFootprint("hf:me/tiny").download, bytes);
        server.claimedBytes = 9'000'000'000'000;
        CHECK_REFUSED(importRun(lab.workspace, "hf:me/tiny"), "me/tiny needs about 9000.", "of memory");
        QVERIFY(server.starts.empty() && !exists(HubCache("me/tiny").snapshot(server.commit) / "vocab.txt"));
        server.claimedBytes.reset();
        server.mostBytes = 1000;
        CHECK_REFUSED(importRun(lab.workspace, "hf:me/tiny"), "connection broke");
        QCOMPARE(hubFootprint("hf:me/tiny").download, bytes - 1000);
    }

    void everyShardIsMeasuredFetchedAndOpened() {
        Lab lab;
        LocalHub server(lab.scratch);
        const auto statesOf = [&](const Run& run) {
            const auto model = loadAs<Contextual>(lab.workspace, run);
            const Matrix last = std::move(model->layers(model->read("go go", "", 9)).back());
            return Vector(last.row(1).begin(), last.row(1).end());
        };
        const Vector whole = statesOf(importRun(lab.workspace, server.folder));
        std::map<std::string, Tensors> shards;
        Json index;
        for (size_t count = 0; const auto& [name, tensor] : TinyCheckpoint("bert").tensors) {
            const std::string shard = fmt::format("model-0000{}-of-00003.safetensors", 1 + count++ % 3);
            shards[shard][name] = tensor;
            index["weight_map"][name] = shard;
        }
        remove(server.folder / "model.safetensors");
        writeFile(server.folder / "model.safetensors.index.json", toText(index));
        uint64_t bytes = 0;
        for (const auto& [shard, tensors] : shards) {
            saveSafetensors(server.folder / shard, tensors);
            bytes += file_size(server.folder / shard);
        }
        QCOMPARE(hubFootprint("hf:me/tiny").download, bytes);
        const Run run = importRun(lab.workspace, "hf:me/tiny");
        CHECK_EQUAL(statesOf(run), whole);
        QCOMPARE(hubFootprint("hf:me/tiny").download, 0U);

        server.commit = std::string(40, 'b');
        remove(server.folder / shards.rbegin()->first);
        CHECK_REFUSED(importRun(lab.workspace, "hf:me/tiny"), "lacks model-00003-of-00003");
    }

    void aRenamedModelIsFollowed() {
        Lab lab;
        LocalHub server(lab.scratch);
        CHECK_EQUAL(importRun(lab.workspace, "hf:old/tiny").model, "imported-bert");
    }

    void lostWeightsNameTheRevisionThatBringsThemBack() {
        Lab lab;
        LocalHub server(lab.scratch);
        const Run run = importRun(lab.workspace, "hf:me/tiny");
        remove_all(lab.scratch / "cache");
        std::string source;
        try {
            loadAs<Attention>(lab.workspace, run);
        } catch (const MissingDownload& missing) {
            source = missing.source;
        }
        CHECK_EQUAL(source, "hf:me/tiny@" + server.commit);
        downloadFromHub(source);
        QCOMPARE(loadAs<Attention>(lab.workspace, run)->shape().layers, 2U);
    }

    void downloadsTakeTurnsAndADamagedBlobIsMended() {
        Lab lab;
        LocalHub server(lab.scratch);
        const std::string weights = contentsOf(server.folder / "model.safetensors");
        const std::string tag = LocalHub::hashOf(weights, QCryptographicHash::Sha256);
        const Path blob = HubCache("me/tiny").blob(tag);
        // Another program holds the lock that huggingface_hub would take, and finishes the file meanwhile.
        std::optional<FileLock> other(lab.scratch / ("cache/.locks/models--me--tiny/" + tag + ".lock"));
        QVERIFY(other->take(FileLock::Mode::Exclusive));
        importRun(lab.workspace, "hf:me/tiny", {}, Json::object(), {.onReport = [&](std::string_view stage, double) {
                      if (!stage.starts_with("Waiting")) return;
                      writeFile(blob, weights);
                      other.reset();
                  }});
        QVERIFY(!other && server.starts.empty());

        std::ofstream(blob, std::ios::app) << "appended by a second download";
        importRun(lab.workspace, "hf:me/tiny");
        QVERIFY(contentsOf(blob) == weights);
    }

    void theCacheAnswersWhenTheHubDoesNotAndIsNotRewritten() {
        Lab lab;
        LocalHub server(lab.scratch);
        importRun(lab.workspace, "hf:me/tiny");
        const Path reference = HubCache("me/tiny").reference("main");
        const auto written = last_write_time(reference) - std::chrono::hours(1);
        last_write_time(reference, written);
        importRun(lab.workspace, "hf:me/tiny");
        QVERIFY(last_write_time(reference) == written);
        for (const int status : {429, 503}) {
            server.outage = status;
            CHECK_MENTIONS(join(importRun(lab.workspace, "hf:me/tiny").warnings, " "), std::to_string(status),
                           "in the cache");
        }
        server.requests = 0;
        importRun(lab.workspace, "hf:me/tiny@" + server.commit);
        QCOMPARE(server.requests, 0);
        CHECK_REFUSED(importRun(lab.workspace, "hf:me/other"), "503");
    }

    void theFilesBesideAModelAreFetchedToo() {
        Lab lab;
        LocalHub server(lab.scratch);
        lab.scratch.write("served/modules.json",
                          R"([{"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}])");
        lab.scratch.write("served/1_Pooling/config.json", R"({"pooling_mode_cls_token": true})");
        lab.scratch.write("served/added_tokens.json", R"({"rye": 15})");
        const auto model = loadAs<Contextual>(lab.workspace, importRun(lab.workspace, "hf:me/tiny"));
        QVERIFY(model->pooling() == Contextual::Pooling::First);
        CHECK_EQUAL(model->read("Rye", "", 9).each(&Encoding::Token::id), std::vector{2, 15, 3});
    }

    void theEnvironmentIsReadAsHuggingFaceReadsIt() {
        Lab lab;
        LocalHub server(lab.scratch);
        qunsetenv("HF_TOKEN");
        lab.scratch.write("home/token", "secret\n");
        CHECK_EQUAL(importRun(lab.workspace, "hf:me/tiny").model, "imported-bert");
        qputenv("HF_TOKEN_PATH", lab.scratch.write("other", "another").string().c_str());
        CHECK_EQUAL(hubToken(), "another");
        qputenv("TRANSFORMERS_OFFLINE", "1");
        CHECK_REFUSED(importRun(lab.workspace, "hf:me/other"), "TRANSFORMERS_OFFLINE");

        qunsetenv("HF_HUB_CACHE");
        qputenv("COURSE", "nlp");
        qputenv("HF_HOME", "~/$COURSE/${COURSE}2");
        CHECK_EQUAL(HubCache("a/b").blob("c").generic_string(),
                    QDir::homePath().toStdString() + "/nlp/nlp2/hub/models--a--b/blobs/c");
        qputenv("HUGGINGFACE_HUB_CACHE", "/shared");
        CHECK_EQUAL(HubCache("a/b").blob("c").generic_string(), "/shared/models--a--b/blobs/c");
        qunsetenv("HUGGINGFACE_HUB_CACHE");
    }

    void eachRefusalNamesItsCause() {
        Lab lab;
        LocalHub server(lab.scratch);
        CHECK_REFUSED(importRun(lab.workspace, "hf:me/other"), "me/other was not found");
        for (const char* source : {"hf:", "hf:../tiny", "hf:me/tiny@../x", "hf:me/tiny/more"})
            CHECK_REFUSED(importRun(lab.workspace, source), "hf:OWNER/NAME");
        rename(server.folder / "model.safetensors", server.folder / "pytorch_model.bin");
        CHECK_REFUSED(importRun(lab.workspace, "hf:me/tiny"), "only as a pickle");
        server.commit = std::string(40, 'b');
        writeFile(server.folder / "config.json", R"({"model_type": "mamba"})");
        CHECK_REFUSED(importRun(lab.workspace, "hf:me/tiny"), "architecture", "mamba");
        server.commit = "not a hash";
        CHECK_REFUSED(importRun(lab.workspace, "hf:me/tiny"), "no commit or checksum");
        qunsetenv("HF_TOKEN");
        CHECK_REFUSED(importRun(lab.workspace, "hf:me/tiny"), "gated", "HF_TOKEN");
        QVERIFY(listRuns(lab.workspace).empty() && server.starts.empty());
    }
};

LEXISCOPE_SUITE(HubTest)

}  // namespace lexiscope::test

#include "hub_test.moc"
