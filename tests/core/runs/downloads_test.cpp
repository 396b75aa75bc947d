#include "core/runs/downloads.h"
#include "core/runs/sources.h"
#include "tests/support/loopback.h"
#include "tests/support/samples.h"

namespace lexiscope::test {
namespace {

/// Serves one body on the loopback address, as well or as badly as it is told to.
struct LocalServer {
    explicit LocalServer(std::string contents) : body(std::move(contents)) {}

    void answer(QTcpSocket& socket) {
        const QString request = QString(socket.readAll()).toLower();
        starts.push_back(honoursRanges ? request.section("range: bytes=", 1).section('-', 0, 0).toInt() : 0);
        const std::string rest = body.substr(starts.back());
        const int code = status != 200 ? status : rest.empty() ? 416 : starts.back() > 0 ? 206 : 200;
        socket.write(
            QByteArray::fromStdString(fmt::format("HTTP/1.1 {} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{}",
                                                  code, rest.size(), rest.substr(0, mostBytes))));
        if (hangsUp) socket.disconnectFromHost();
    }

    RemoteFile file(const std::string& name) const {
        return {fmt::format("http://127.0.0.1:{}/{}", server.serverPort(), name), body.size(),
                QCryptographicHash::Sha256,
                QCryptographicHash::hash(QByteArrayView(body), QCryptographicHash::Sha256).toHex().toStdString()};
    }

    Loopback server{[this](QTcpSocket& socket) { answer(socket); }};
    std::string body;
    int status = 200;
    size_t mostBytes = SIZE_MAX;
    bool honoursRanges = true;
    bool hangsUp = true;
    std::vector<int> starts;
};

}  // namespace

class DownloadsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aBrokenDownloadGoesOnWhereItStopped() {
        for (const bool ranges : {true, false}) {
            const Scratch scratch;
            LocalServer server(topicText(200));
            server.honoursRanges = ranges;
            server.mostBytes = 1000;
            CHECK_REFUSED(fetchFile(server.file("a"), scratch / "a"), "connection broke");
            QVERIFY(!exists(scratch / "a"));
            server.mostBytes = SIZE_MAX;
            fetchFile(server.file("a"), scratch / "a");
            fetchFile(server.file("a"), scratch / "a");
            QVERIFY(contentsOf(scratch / "a") == server.body);
            CHECK_EQUAL(server.starts, std::vector{0, ranges ? 1000 : 0});
        }
    }

    void cancellingKeepsWhatHasArrived() {
        const Scratch scratch;
        LocalServer server(topicText(200));
        server.mostBytes = 500;
        server.hangsUp = false;
        double reached = 0;
        CHECK_REFUSED(
            fetchFile(server.file("a"), scratch / "a",
                      {[&](std::string_view, double fraction) { reached = fraction; }, [&] { return reached > 0; }}),
            "Cancelled");
        QCOMPARE(std::filesystem::file_size(scratch / "a.part"), 500U);
    }

    void failuresSayWhatToDo() {
        const Scratch scratch;
        LocalServer server("the text");
        RemoteFile remote = server.file("a");
        server.body = "<html>other</html>";
        CHECK_REFUSED(fetchFile(remote, scratch / "a"), "wrong checksum");
        QVERIFY(!exists(scratch / "a") && !exists(scratch / "a.part"));
        server.status = 404;
        CHECK_REFUSED(fetchFile(remote, scratch / "a"), "404", "open it instead");
        remote.url.insert(remote.url.find("127."), "ann:dummypass@");
        QVERIFY(!qString(refusalOf([&] { fetchFile(remote, scratch / "a"); })).contains("dummypass"));
        server.server.close();
        CHECK_REFUSED(fetchFile(remote, scratch / "a"), "offline", "open it instead");
    }

    void eachKindEndsUpInTheWorkspace() {
        Lab lab;
        const auto install = [&](Download::Kind kind, const std::string& body, const std::string& member) {
            const LocalServer server(body);
            return installDownload(lab.workspace, {.name = "set",
                                                   .kind = kind,
                                                   .parts = {{"part", server.file("file"), member}},
                                                   .textDefaults = {{"tokenizer", "chars"}}})
                .at(0);
        };
        const Corpus corpus = readSource(lab.workspace.folder(), install(Download::Kind::Corpus, "some text\n", ""));
        QVERIFY(corpus.name == "part" && corpus.text == "some text\n" &&
                corpus.textDefaults.at("tokenizer") == "chars");
        QCOMPARE(findRun(lab.workspace, install(Download::Kind::Vectors, "a 1 2\n", "")).summary.dimension, 2U);
        CHECK_EQUAL(contentsOf(install(Download::Kind::EvaluationSet,
                                       zipOf({{"x/README", "no"}, {"x/pairs.txt", "a b 1"}}), "pairs.txt")),
                    "a b 1");
        const std::string archive = zipOf({{"data/a.jsonl", "{}"}, {"data/b.jsonl", "{}"}});
        QCOMPARE(readCorpus(install(Download::Kind::MinimalPairs, archive, "")).files.size(), 2U);
        QVERIFY(std::filesystem::is_empty(lab.workspace.folder() / "downloads"));
    }

    void theCatalogueIsComplete() {
        for (const Download& download : downloadCatalogue()) {
            QVERIFY(!download.licence.empty() && !download.credit.empty() &&
                    &downloadNamed(download.name) == &download);
            for (const Download::Part& part : download.parts) {
                QCOMPARE(std::ssize(part.remote.checksum), 2 * QCryptographicHash::hashLength(part.remote.algorithm));
            }
        }
    }
};

LEXISCOPE_SUITE(DownloadsTest)

}  // namespace lexiscope::test

#include "downloads_test.moc"
