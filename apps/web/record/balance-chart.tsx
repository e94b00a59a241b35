import "@mantine/charts/styles.css";
import { AreaChart } from "@mantine/charts";

export default function BalanceChart({ points, unit }: { points: { memo: string; balance: number }[]; unit: string }) {
  return (
    <AreaChart
      h={150}
      my="xs"
      data={points}
      dataKey="memo"
      series={[{ name: "balance", label: unit, color: "var(--accent)" }]}
      curveType="linear"
      withXAxis={false}
      withDots={points.length < 30}
      yAxisProps={{ width: 40 }}
      areaChartProps={{ title: `The balance in ${unit}, entry by entry`, margin: { top: 6, right: 6, bottom: 6 } }}
    />
  );
}
