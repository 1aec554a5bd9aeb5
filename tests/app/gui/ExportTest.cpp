#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QContextMenuEvent>
#include <QFileDialog>
#include <QHeaderView>
#include <QTimer>
#include <QXmlStreamReader>

#include "tests/support/Files.h"
#include "tests/window/WindowFixture.h"
#include "widgets/charts/RooflineChart.h"
#include "widgets/common/Theme.h"
#include "widgets/export/Picture.h"

namespace ridgeline::test {

class ExportTest : public WindowFixture {
protected:
    /// Chooses from the widget's export actions, and types `path` into the file dialog if one opens.
    void choose(QWidget* widget, const QString& text, const std::filesystem::path& path = {}) const {
        QMenu menu;
        addExportActions(menu, widget);
        if (!path.empty()) {
            QTimer::singleShot(0, window.get(), [this, path] {
                auto* name = shown<QFileDialog>()->findChild<QLineEdit*>("fileNameEdit");
                name->setText(path.c_str());
                QTest::keyClick(name, Qt::Key_Return);
            });
        }
        for (QAction* action : menu.actions()) {
            if (action->text() == text) action->trigger();
        }
        Job::settle();
    }

    static bool hasColor(const QImage& image, const QColor& color) {
        for (int y = image.height() / 5; y < image.height(); y += 2) {
            for (int x = 0; x < image.width(); x += 2) {
                if (image.pixelColor(x, y).rgb() == color.rgb()) return true;
            }
        }
        return false;
    }
};

TEST_F(ExportTest, ATableIsSavedAsFilteredAndSortedWithRawNumbersInAnyLocale) {
    QLocale::setDefault(QLocale::German);
    openTrainingRun("ops");
    state().setOpFilter({.text = "fusion"});
    Job::settle();
    click(shown<TableView>()->header()->viewport(), {30, 10});
    const auto path = scratchFolder() / "ops.csv";
    choose(shown<TableView>(), "Export Table as CSV…", path);
    QLocale::setDefault(QLocale::c());
    EXPECT_THAT(readFile(path),
                testing::MatchesRegex("name,self_ps,[^\n]*,basis\nfusion.1,20000000,33\\.3[^\n]*,Means of 2 "
                                      "steps on 2 devices\nfusion.2,[^\n]*\nfusion.3,[^\n]*\n"));
    EXPECT_TRUE(shown<StatusStrip>()->text().startsWith("Saved"));

    click(shown<TableView>()->viewport(), rowPosition("fusion.2"));
    choose(shown<TableView>(), "Copy Rows as Markdown");
    EXPECT_THAT(
        QApplication::clipboard()->text().toStdString(),
        testing::ContainsRegex(
            "^\\| Name \\| Self time .*\n\\|---\\|--:\\|.*\n\\| fusion.2 \\| 10.0 µs .*layer\\\\_1/mlp"));
}

TEST_F(ExportTest, AGroupedTableTellsGroupsFromTheirOps) {
    openTrainingRun("ops");
    state().setOpFilter({.text = "fusion"});
    shown<QComboBox>("groupBy")->setCurrentText("By kind");
    Job::settle();
    const auto path = scratchFolder() / "ops.csv";
    choose(shown<TableView>(), "Export Table as CSV…", path);
    EXPECT_THAT(readFile(path),
                testing::MatchesRegex("name,[^\n]*,basis,depth\ncompute,[^\n]*,0\n(fusion[^\n]*,1\n){3}"));
}

TEST_F(ExportTest, AFailedWriteIsReported) {
    if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "this system has no /dev/full";
    openTrainingRun("ops");
    window->save("/dev/full", [] { return std::string("rows"); });
    Job::settle();
    EXPECT_THAT(shown<StatusStrip>()->text().toStdString(),
                testing::HasSubstr("/dev/full: cannot write: No space"));
}

TEST_F(ExportTest, AChartHasTheChosenSizeInEveryFormatAndStaysAsItWasOnScreen) {
    open(trainingRun().save(scratchFolder() / "a<b>&c.xplane.pb"), "roofline");
    for (const char* view : {"roofline", "steps", "timeline"}) {
        window->document()->showView(view);
        Job::settle();
        const QList<QWidget*> widgets = shown<Page>()->findChildren<QWidget*>();
        QWidget* chart = *std::ranges::find_if(widgets, [](QWidget* widget) {
            return widget->isVisible() && dynamic_cast<Chart*>(widget) != nullptr;
        });
        const QImage before = chart->grab().toImage();
        const Picture picture{chart, window->caption(), {700, 400}, 3};
        const QImage image =
            QImage::fromData(QByteArray::fromStdString(picture.encoded(Picture::Format::Png)));
        EXPECT_EQ(image.size(), QSize(2100, 1200));
        EXPECT_TRUE(hasColor(
            image, view == std::string("steps") ? theme().colorOf(Kind::Communication) : theme().text))
            << view;
        EXPECT_EQ(chart->grab().toImage(), before) << view;
        if (!dynamic_cast<Chart*>(chart)->isVector()) continue;

        QXmlStreamReader svg(QByteArray::fromStdString(picture.encoded(Picture::Format::Svg)));
        QStringList texts;
        while (!svg.atEnd())
            texts << (svg.readNext() == QXmlStreamReader::Characters ? svg.text().toString()
                                                                     : svg.name().toString());
        EXPECT_FALSE(svg.hasError());
        EXPECT_TRUE(texts.contains("a<b>&c") && !texts.contains("image")) << view;
        EXPECT_THAT(picture.encoded(Picture::Format::Pdf), testing::StartsWith("%PDF"));
        choose(chart, "Copy Picture");
        EXPECT_GT(QApplication::clipboard()->image().width(), chart->width());
    }
}

TEST_F(ExportTest, AnExcerptHoldsTheSelection) {
    openTrainingRun("overview");
    state().setSelection({.devices = {"TPU:1"}, .steps = {1}});
    const auto path = scratchFolder() / "part.xplane.pb.zst";
    window->exporter().writeExcerpt(path, true);
    Job::settle();
    EXPECT_EQ(
        budgetOf(*loadPath(path)),
        (Times{{"compute", 60}, {"communication", 15}, {"data_movement", 5}, {"other", 10}, {"idle", 10}}));
}

TEST(ReportFolder, SparesAUsersPageAndReplacesItsOwn) {
    const auto report = [](const std::filesystem::path& folder) {
        return runShell(fmt::format("'{}' '{}' --report '{}'", RIDGELINE_WINDOW,
                                    trainingRun().save().string(), folder.string()))
            .status;
    };
    const auto page = writeFile(scratchFolder() / "index.html", "mine");
    EXPECT_EQ(report(page.parent_path()), 1);
    EXPECT_EQ(readFile(page), "mine");
    const auto own = scratchFolder();
    EXPECT_EQ(report(own), 0);
    EXPECT_EQ(report(own), 0);
}

TEST_F(ExportTest, AReportOpensWithTheVerdictAndIsTheSameWhateverWasClicked) {
    openTrainingRun("roofline");
    const auto report = [this] {
        std::filesystem::path folder = scratchFolder();
        window->exporter().writeReport(folder);
        Job::settle();
        return folder;
    };
    const std::filesystem::path clean = report();
    click(shown<TableView>()->viewport(), rowPosition("fusion.1"));
    const std::filesystem::path clicked = report();
    for (const char* picture : {"timeline.png", "roofline.png", "top-ops.png"})
        EXPECT_TRUE(readFile(clicked / picture) == readFile(clean / picture)) << picture;
    const std::string page = readFile(clean / "index.html");
    for (const char* text : {"The average TPU is busy for 90.0% of each 100 µs step", "2 × Test TPU",
                             "Capture saved", ">model.py:10<"})
        EXPECT_TRUE(page.find(text) != std::string::npos) << text;
    EXPECT_THAT(readFile(clean / "ops.csv"), testing::HasSubstr("\nfusion.1,80000000,"))
        << "as the command gives it";
}

TEST(Picture, ThatCannotBeDrawnIsAnError) {
    EXPECT_THROW(pngOf(QImage()), std::runtime_error);
}

TEST(ReportFolder, NeedsNoDisplayAndItsPageStandsAloneWithNamesAsText) {
    Capture capture = trainingRun();
    capture.tpu(2)
        .op("<script>alert(1)</script>", "loop fusion")
        .op("=1+1", "loop fusion")
        .line("XLA Ops")
        .event("<script>alert(1)</script>", 0, 500)
        .event("=1+1", 500, 400)
        .line("Steps")
        .event("0", 0, 900);
    const std::string path = capture.save();
    const auto report = [](const std::string& paths) {
        std::filesystem::path folder = scratchFolder() / "new" / "report";
        EXPECT_EQ(runShell(fmt::format("env -u DISPLAY -u QT_QPA_PLATFORM '{}' {} --report '{}'",
                                       RIDGELINE_WINDOW, paths, folder.string()))
                      .status,
                  0);
        return folder;
    };
    const auto folder = report(path);
    const std::string page = readFile(folder / "index.html");
    EXPECT_THAT(page, testing::AllOf(testing::HasSubstr("&lt;script&gt;alert"),
                                     testing::Not(testing::HasSubstr("<script")),
                                     testing::Not(testing::ContainsRegex("(src|href)=\"[^d#]"))));
    EXPECT_THAT(readFile(folder / "ops.csv"), testing::HasSubstr("\n'=1+1,400000000,"));
    EXPECT_EQ(QImage((folder / "timeline.png").c_str()).width(), 2400);
    EXPECT_TRUE(std::filesystem::exists(report(path + ' ' + path) / "waterfall.png"));
}

TEST_F(ExportTest, ARightClickOnTheRooflineOffersItsPicture) {
    openTrainingRun("roofline");
    QWidget* plot = shown<RooflineChart>()->childAt(100, 20);
    QContextMenuEvent event(QContextMenuEvent::Mouse, {100, 20}, plot->mapToGlobal(QPoint(100, 20)));
    QApplication::sendEvent(plot, &event);
    EXPECT_EQ(shown<QMenu>()->actions().back()->text(), "Export Picture…");
    shown<QMenu>()->close();
}

}  // namespace ridgeline::test
